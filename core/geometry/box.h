// A box along the world's axes, in metres.
#pragma once

#include <algorithm>

#include "kernels/common/vector.h"

namespace voxwatch {

struct Box {
  Vec3 min, max;

  Vec3 size() const { return max - min; }
  Vec3 centre() const { return (min + max) * 0.5; }
  // The index's bits choose the far side in x, y and z.
  Vec3 corner(int index) const {
    return {(index & 1) != 0 ? max.x : min.x, (index & 2) != 0 ? max.y : min.y,
            (index & 4) != 0 ? max.z : min.z};
  }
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
