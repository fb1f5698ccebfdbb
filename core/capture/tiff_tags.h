// What FFmpeg passes over in a TIFF file, and would so misread. Both are false for any other file. Any
// thread.
#pragma once

#include <filesystem>

namespace voxwatch {

// Whether a second page is as wide as the first, and so is no thumbnail.
bool is_tiff_stack(const std::filesystem::path& file);

bool has_signed_samples(const std::filesystem::path& file);

}  // namespace voxwatch
