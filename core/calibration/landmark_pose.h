// Poses cameras one by one from landmarks whose places are known. Deterministic; any thread.
#pragma once

#include <span>

#include "core/calibration/report.h"
#include "core/calibration/survey.h"

namespace voxwatch::calibration {

// What the site leaves out is that of a phone's main camera.
Intrinsics lens_or_guess(const SiteCamera& camera, PictureSize size);

// The mirror and the affine part of its `camera_from_world`, which belong to the lens.
Mat3 own_axes(const SiteCamera& camera);

// Every camera that has landmarks must have a size. The others stay as they are. A camera with no focal
// length gets one too, from six landmarks or more.
Report calibrate_from_landmarks(const Site& site, const Survey& survey);

// Adds each landmark's residual in the report's site, and a warning for those that stand out.
// The landmarks number the cameras as `given` does.
void report_landmarks(std::span<const Landmark> landmarks, const Site& given, Report& report);

}  // namespace voxwatch::calibration
