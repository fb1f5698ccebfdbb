// Tells a clock that jumps or wanders from a steady one. Deterministic; any thread.
#pragma once

#include "core/calibration/rig.h"

namespace voxwatch::calibration {

inline constexpr double kUnsteadyShare = 0.15;

// Of the stretches of a placed camera's trails that lie on what the other cameras saw, the share that do so
// only at another time than its clock says. 0 with fewer than two others.
double slipped_share(const Rig& rig, int camera);

}  // namespace voxwatch::calibration
