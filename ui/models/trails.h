// Where each present track has lately been. A trail is bounded in time, and so in points. One thread.
#pragma once

#include <cstdint>
#include <deque>
#include <map>

#include "core/tracking/fusion_result.h"

namespace voxwatch::ui {

struct TrailPoint {
  double time_s = 0;
  Vec3 position;
};

using Trail = std::deque<TrailPoint>;  // oldest first

class Trails {
 public:
  static constexpr double kLengthS = 6;
  static constexpr double kSpacingS = 0.09;

  // A trail ends with its track.
  void add(const FusionResult& step);
  // Empty for a track that is not present.
  const Trail& of(std::uint32_t id) const;

 private:
  std::map<std::uint32_t, Trail> trails_;
};

}  // namespace voxwatch::ui
