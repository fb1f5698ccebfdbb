// A box along the world's axes, in metres.
#pragma once

#include <algorithm>

#include "kernels/common/vector.h"

namespace voxwatch {

struct Box {
  Vec3 min, max;

  Vec3 size() const { return max - min; }
  Vec3 centre() const { return (min + max) * 0.5; }
  double longest_side() const { return std::max({size().x, size().y, size().z}); }
  bool contains(Vec3 p) const {
    return p.x >= min.x && p.x <= max.x && p.y >= min.y && p.y <= max.y && p.z >= min.z && p.z <= max.z;
  }
  Box grown(double margin) const {
    return {min - Vec3{margin, margin, margin}, max + Vec3{margin, margin, margin}};
  }
  Box joined(const Box& other) const {
    return {{std::min(min.x, other.min.x), std::min(min.y, other.min.y), std::min(min.z, other.min.z)},
            {std::max(max.x, other.max.x), std::max(max.y, other.max.y), std::max(max.z, other.max.z)}};
  }
  friend bool operator==(const Box&, const Box&) = default;
};

}  // namespace voxwatch
