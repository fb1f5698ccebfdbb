// What moves in the 3D view: the voxels and the tracks of one step.
#pragma once

#include <span>

#include "ui/models/trails.h"
#include "ui/scene/shapes.h"
#include "ui/scene/viewpoint.h"

namespace voxwatch::ui {

inline constexpr int kLeastVoxelPx = 2;

struct VoxelShapes {
  Shapes dots;   // those too small for a cube to show; each is kLeastVoxelPx wide
  Shapes faces;  // triangles: the sides that the others turn to the eye
};

// The ramp runs from two cameras to all of the site's.
QColor voxel_colour(int agreeing, int site_cameras);
VoxelShapes voxel_shapes(std::span<const Voxel> voxels, int site_cameras, const Viewpoint& viewpoint);

// Lines that fade with age.
Shapes trail_shapes(const FusionResult& step, const Trails& trails);
// Lines: a body's box, and a plumb line to the ground from each of a few tracks.
Shapes guide_shapes(const FusionResult& step, double ground_z);

}  // namespace voxwatch::ui
