#include "ui/scene/voxel_shapes.h"

#include <algorithm>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

// From 0 for two cameras to 1 for all.
double agreement(int agreeing, int site_cameras) {
  return site_cameras > 2 ? std::max(agreeing - 2.0, 0.0) / (site_cameras - 2) : 1;
}

}  // namespace

QColor voxel_colour(int agreeing, int site_cameras) {
  return mixed(theme().few_cameras, theme().many_cameras, agreement(agreeing, site_cameras));
}

// Weak voxels are drawn small, or they would hide the strong ones that they surround. Even the strongest
// leave a seam, which tells neighbours apart.
std::vector<VoxelLook> voxel_looks(int site_cameras) {
  std::vector<VoxelLook> looks;
  for (int agreeing = 0; agreeing <= site_cameras; ++agreeing) {
    const QColor colour = voxel_colour(agreeing, site_cameras);
    const double strength = agreement(agreeing, site_cameras);
    looks.push_back(
        {{mixed(theme().well, colour, 0.55).rgb(), mixed(theme().well, colour, 0.78).rgb(), colour.rgb()},
         static_cast<float>(0.3 + 0.6 * strength * strength)});
  }
  return looks;
}

VoxelShapes voxel_shapes(std::span<const Voxel> voxels, int site_cameras, const Viewpoint& viewpoint) {
  const std::vector<VoxelLook> looks = voxel_looks(site_cameras);
  VoxelShapes shapes;
  for (const Voxel& voxel : voxels) {
    if (!viewpoint.project(voxel.centre)) continue;
    const VoxelLook& look = looks[std::clamp(voxel.cameras, 0, site_cameras)];
    const double edge_m = look.edge_share * voxel.edge_m;
    if (shapes.faces.size() >= kMostCubes * kVerticesInCube ||
        edge_m * viewpoint.pixels_per_m(voxel.centre) <= kLeastCubePx) {
      shapes.dots.push_back({voxel.centre, look.shades[2]});
      continue;
    }
    for (int vertex = 0; vertex < kVerticesInCube; ++vertex) {
      shapes.faces.push_back({cube_vertex(voxel.centre, edge_m, viewpoint.pose().position, vertex),
                              look.shades[cube_side(vertex)]});
    }
  }
  return shapes;
}

}  // namespace voxwatch::ui
