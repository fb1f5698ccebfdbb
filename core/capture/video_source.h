// A video file as a source. A frame's time is its timestamp less the first frame's. Damage, and a file that
// is cut short, give notices; a change of picture size is an error. What NVDEC cannot decode is decoded in
// software, with a notice.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "core/capture/footage_source.h"

namespace voxwatch {

// `fps` is needed, and used, only where the file has no timestamps. Throws InputError.
std::unique_ptr<FootageSource> open_video(const std::filesystem::path& file, std::optional<double> fps,
                                          Decoding decoding);

// Decodes so many frames at most, counting the first, and does nothing with them. Returns how many.
using BareDecoder = std::function<std::int64_t(std::int64_t most_frames)>;

// Opens the file as that source would, up to its first frame. Its speed is the ceiling for tracking the file.
BareDecoder open_bare_decoder(const std::filesystem::path& file, Decoding decoding);

}  // namespace voxwatch
