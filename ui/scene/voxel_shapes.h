// How the voxels of one step look: brighter and larger where more cameras agree.
#pragma once

#include <memory>
#include <span>

#include "core/tracking/fusion_result.h"
#include "kernels/common/voxel_look.h"
#include "ui/scene/shapes.h"
#include "ui/scene/viewpoint.h"

namespace voxwatch::ui {

inline constexpr int kLeastVoxelPx = 2;
inline constexpr int kLeastCubePx = 2 * kLeastVoxelPx;
inline constexpr std::size_t kMostCubes = 20'000;  // the rest are dots, at a sixth of the cost or less

// As a FusionResult holds them.
struct VoxelSet {
  std::span<const Voxel> on_host;
  std::span<const std::shared_ptr<const DeviceLeaves>> on_device;
  Vec3 grid_corner;
  int site_cameras = 0;
};

struct VoxelShapes {
  Shapes dots;   // those too small for a cube to show; each is kLeastVoxelPx wide
  Shapes faces;  // triangles: the sides that the others turn to the eye
};

// The ramp runs from two cameras to all of the site's.
QColor voxel_colour(int agreeing, int site_cameras);
// For no camera, one, and so on up to all. The shades are QRgb.
std::vector<VoxelLook> voxel_looks(int site_cameras);
VoxelShapes voxel_shapes(std::span<const Voxel> voxels, int site_cameras, const Viewpoint& viewpoint);

}  // namespace voxwatch::ui
