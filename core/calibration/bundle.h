// Bundle adjustment of poses, clocks and lenses, by Ceres. What the sightings cannot tell stays near what was
// expected of it. Deterministic; any thread.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/calibration/rig.h"

namespace voxwatch::calibration {

// A rough adjustment frees only what can be far out, and takes a sample of the sightings.
enum class Finish : std::uint8_t { kRough, kFine };

// Also refreshes the sightings, and each camera's noise.
void adjust(Rig& rig, std::vector<Sighting>& sightings, Finish finish);

// For small problems. `residuals` appends as many values at every call. Gives the sum of their squares.
using Residuals = std::function<void(std::span<const double> unknowns, std::vector<double>& residuals)>;
double minimise(const Residuals& residuals, std::span<double> unknowns);

}  // namespace voxwatch::calibration
