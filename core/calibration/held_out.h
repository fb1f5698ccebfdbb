// Judges a solve on what it was not fitted to. The sightings are dealt into two halves, by stretches of time;
// the cameras are fitted to each half and measured on the other. Deterministic; any thread.
#pragma once

#include <span>
#include <string>

#include "core/calibration/placement.h"

namespace voxwatch::calibration {

// Gives each placed camera its figures and its verdict. Returns why the solve must not be used, or nothing.
std::optional<std::string> judge(const Solution& solution, std::span<CameraReport> cameras);

}  // namespace voxwatch::calibration
