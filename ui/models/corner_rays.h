// The edges of a camera's view, for drawing it. Any thread.
#pragma once

#include <array>

#include "core/geometry/camera.h"

namespace voxwatch::ui {

// Clockwise from the top left.
std::array<Vec3, 4> corner_rays(const Camera& camera);

}  // namespace voxwatch::ui
