// Copies a program's picture into one of the engine's, which has its size and may be deeper. Any thread.
#pragma once

#include "core/capture/picture_pool.h"

namespace voxwatch::library {

// False where a pixel has more bits than its format says, which the kernels must never see.
bool copy_pixels(const PictureView& from, const Picture& to);

}  // namespace voxwatch::library
