// First poses from points, by OpenCV's minimal solvers under RANSAC. Image points lie on the plane z = 1, and
// tolerances are in its units. Deterministic; any thread.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/camera.h"

namespace voxwatch::calibration {

// Of the second camera, at a distance of 1 from a first that stands at the origin and looks along z.
std::optional<Pose> relative_pose(std::span<const Vec2> first, std::span<const Vec2> second);

// From four points or more.
std::optional<Pose> absolute_pose(std::span<const Vec2> image, std::span<const Vec3> world, double tolerance);

}  // namespace voxwatch::calibration
