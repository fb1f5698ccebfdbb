// Calibrates a site from what moved in its cameras. Deterministic; any thread.
#pragma once

#include <span>

#include "core/calibration/footage.h"
#include "core/calibration/report.h"
#include "core/calibration/survey.h"

namespace voxwatch::calibration {

struct SelfCalibration {
  Survey survey;
  bool keep_lenses = false;
  double typical_speed_mps = 6;  // sets the scale where nothing else does
};

// `footage` is in the order of the site's cameras. The report's site has only those that were solved.
Report calibrate_from_motion(const Site& site, std::span<const Footage> footage,
                             const SelfCalibration& options, const Progress& progress);

}  // namespace voxwatch::calibration
