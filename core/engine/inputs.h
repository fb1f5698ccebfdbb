// Opens what the user names, be it real or simulated. What cannot be opened is thrown as InputError.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

// A site file, or a scenario.
Site open_site(const std::filesystem::path& file);

std::unique_ptr<FrameSource> open_source(const SiteCamera& camera, int decoder_threads = 1);

// What no output may replace: the source itself and, where it is a folder, its images.
std::vector<std::filesystem::path> files_of_source(const std::filesystem::path& source);

}  // namespace voxwatch
