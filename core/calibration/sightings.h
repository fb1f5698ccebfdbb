// Decides which trails of the placed cameras are the same object, instant by instant. Two trails are joined
// only if their rays meet over much of the time that they share. Deterministic; any thread.
#pragma once

#include <vector>

#include "core/calibration/rig.h"

namespace voxwatch::calibration {

// The time between two instants.
double instant_step_s(const Rig& rig);

// By rising time. Every path has three sightings or more.
std::vector<Sighting> gather_sightings(const Rig& rig);

}  // namespace voxwatch::calibration
