// What stands still in the 3D view: the ground's grid, the volume and the cameras' frusta.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/geometry/camera.h"
#include "ui/scene/shapes.h"

namespace voxwatch::ui {

struct SiteShapes {
  double ground_z = 0;
  double grid_step_m = 1;
  Shapes lines;
  std::vector<Vec3> landmarks;  // what a first view must show
};

SiteShapes site_shapes(const Box& volume, std::span<const Camera> cameras);

}  // namespace voxwatch::ui
