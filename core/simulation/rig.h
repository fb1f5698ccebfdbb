// A scenario's cameras: as they truly stand, and as their user believes that they do. Pure functions.
#pragma once

#include <vector>

#include "core/simulation/scenario.h"

namespace voxwatch {

// Each has a name, a calibration, a rate and a clock, and no source.
std::vector<SiteCamera> true_cameras(const Scenario& scenario);

// The same cameras, each panned and tilted by the scenario's error of aim.
std::vector<SiteCamera> believed_cameras(const Scenario& scenario);

}  // namespace voxwatch
