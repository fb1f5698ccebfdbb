// A camera's calibration for pictures that have been scaled. Their corners stay put. Any thread.
#pragma once

#include "core/site/site.h"

namespace voxwatch {

// Whether both have one shape, but for rounding to whole or even pixels.
bool is_scaled_copy(PictureSize one, PictureSize other);

// Tells the user that footage of the size `found` is taken for one.
std::string scaled_copy_notice(const std::string& source, PictureSize found, PictureSize calibrated);

// Where a pixel of the one picture lies in the other.
Vec2 scaled_pixel(Vec2 pixel, PictureSize from, PictureSize to);

// With its size, lens and masks in the pixels of `size`. One that states no size only gains it.
SiteCamera scaled_to(SiteCamera camera, PictureSize size);

}  // namespace voxwatch
