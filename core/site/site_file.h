// Reads and writes site files.
#pragma once

#include <filesystem>

#include "core/site/site.h"

namespace voxwatch {

inline constexpr int kSiteVersion = 1;

// Validates all that the file holds, its settings too, and opens no source. Throws InputError.
Site read_site(const std::filesystem::path& file);

// Sources are written relative to the new file, so that it still finds them.
void write_site(const Site& site, const std::filesystem::path& file);

}  // namespace voxwatch
