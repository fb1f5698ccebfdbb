// A table of time, x and y as a source. Rows of one time make one frame. The table is read whole when it is
// opened, and neither the order of its rows nor a repeated row changes what it gives.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/capture/frame_source.h"

namespace voxwatch {

// Points that were found in a scaled copy are brought to `size`, with a notice.
// Throws InputError, also where a point lies far outside `size`.
std::unique_ptr<FrameSource> open_detections(const std::filesystem::path& file,
                                             std::optional<PictureSize> size);

}  // namespace voxwatch
