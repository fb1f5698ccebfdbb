// Reads the cameras' sources for a calibration. What cannot be read is thrown as InputError. Any thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/calibration/footage.h"
#include "core/calibration/report.h"
#include "core/capture/frame_source.h"
#include "core/settings/settings.h"

namespace voxwatch::calibration {

// The site's, or else that of the source's pictures.
PictureSize picture_size(const SiteCamera& camera);

// Refuses a camera with no source, and a live one with no duration.
std::unique_ptr<FrameSource> open_footage(const SiteCamera& camera, std::optional<double> duration_s,
                                          Decoding decoding, const LiveSettings& live = {});

// One for each camera. Every source is opened before any is read.
std::vector<Footage> read_footage(const Site& site, const Settings& settings,
                                  std::optional<double> duration_s, const Progress& progress,
                                  std::vector<std::string>& warnings);

}  // namespace voxwatch::calibration
