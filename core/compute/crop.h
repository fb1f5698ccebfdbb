// Cuts a part out of a frame, for people to look at. Any thread.
#pragma once

#include <optional>

#include "core/compute/preview.h"
#include "kernels/common/mask_pyramid.h"

namespace voxwatch {

// The part of `box` that lies in the frame, if any. It keeps the frame's own pixels where its longer side
// fits `most_side_px`, and otherwise averages as few as it must.
std::optional<Preview> crop(PictureView frame, PixelBox box, int most_side_px);

}  // namespace voxwatch
