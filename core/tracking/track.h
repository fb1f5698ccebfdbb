// One followed object, tentative until it has an id.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "core/tracking/filter.h"

namespace voxwatch {

inline constexpr double kNeverS = -std::numeric_limits<double>::infinity();

struct Track {
  Filter filter;
  std::uint32_t id = 0;
  double born_s = filter.time_s();
  double measured_s = filter.time_s();  // when enough cameras last fixed its position
  int measurements = 1;
  Vec3 extent_m;
  std::vector<double> seen_s;  // for each camera, the time of the last frame that showed it

  bool confirmed() const { return id != 0; }
  void note_measurement() {
    measured_s = filter.time_s();
    ++measurements;
  }
};

}  // namespace voxwatch
