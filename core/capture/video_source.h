// A video file as a source. A frame's time is its timestamp less the first frame's. Damage, and a file that
// is cut short, give notices; a change of picture size is an error.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/capture/frame_source.h"

namespace voxwatch {

// `fps` is needed, and used, only where the file has no timestamps. Throws InputError.
std::unique_ptr<FrameSource> open_video(const std::filesystem::path& file, std::optional<double> fps,
                                        int decoder_threads);

}  // namespace voxwatch
