// Opens what the user names, be it real or simulated. Both functions throw InputError.
#pragma once

#include <filesystem>
#include <memory>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

// A site file, or a scenario.
Site open_site(const std::filesystem::path& file);

std::unique_ptr<FrameSource> open_source(const SiteCamera& camera, int decoder_threads = 1);

}  // namespace voxwatch
