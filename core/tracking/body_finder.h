// Groups voxels into bodies: objects that are many voxels wide. A pure function.
#pragma once

#include <span>
#include <vector>

#include "core/geometry/box.h"
#include "core/tracking/fusion_result.h"

namespace voxwatch {

struct Body {
  Vec3 centre;  // of its volume
  Box bounds;
  double volume_m3 = 0;
  std::vector<Voxel> voxels;

  void add(const Voxel& voxel);
};

// Voxels that touch, or lie within about `merge_m` of one another, are one body. Those that three or more
// cameras hold come first, the largest leading.
std::vector<Body> find_bodies(std::span<const Voxel> voxels, double merge_m);

// A part for each place, with the voxels that are nearest to it; a part may have none.
std::vector<Body> divide(const Body& body, std::span<const Vec3> places);

}  // namespace voxwatch
