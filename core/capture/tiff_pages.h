// Tells a stack of frames in one TIFF file, of which FFmpeg would silently give the first. Any thread.
#pragma once

#include <filesystem>

namespace voxwatch {

// Whether a second page is as wide as the first, and so is no thumbnail. False for what is no TIFF file.
bool is_tiff_stack(const std::filesystem::path& file);

}  // namespace voxwatch
