// Fits a site to footage that is a scaled copy of its cameras' sizes. The calibration is scaled, and not the
// pictures, which would cost time and blur their noise. Any thread.
#pragma once

#include <memory>
#include <span>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

// There is a source for each camera; one whose pictures do not fit has refused to open. Where nothing is to
// be scaled, this is `site` itself.
std::shared_ptr<const Site> fitted_to(std::shared_ptr<const Site> site,
                                      std::span<const std::unique_ptr<FrameSource>> sources);

}  // namespace voxwatch
