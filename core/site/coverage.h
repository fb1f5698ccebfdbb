// What part of the world a rig sees. The answers are deterministic, and err on the generous side. Any thread.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/box.h"
#include "core/geometry/camera.h"

namespace voxwatch {

// A box around the space that two or more cameras see; nothing where there is none. Views often overlap out
// to infinity, so a pair counts only to about three times as far as its axes would take to meet, and while it
// can tell depth to 2% from an error of one pixel.
std::optional<Box> shared_view(std::span<const Camera> cameras);

bool sees_part_of(const Camera& camera, const Box& box);

}  // namespace voxwatch
