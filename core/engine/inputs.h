// Opens what the user names, be it real or simulated. What cannot be opened is thrown as InputError.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

class Backend;

// A site file, a scenario, or PixelToVoxelProjector's metadata.json.
Site open_site(const std::filesystem::path& file);

// For each of so many cameras. Throws InputError where NVDEC is demanded of the CPU's back end.
Decoding decoding_for(const Settings& settings, const Backend& backend, std::ptrdiff_t cameras);

// Without `live`, a live source is refused.
std::unique_ptr<FrameSource> open_source(const SiteCamera& camera, Decoding decoding = {},
                                         const LiveSettings* live = nullptr);

// All at once, as opening decodes a frame. Of several faults, the first camera's is thrown.
std::vector<std::unique_ptr<FrameSource>> open_sources(std::span<const SiteCamera> cameras,
                                                       Decoding decoding = {},
                                                       const LiveSettings* live = nullptr);

// What no output may replace: the source itself and, where it is a folder, its images.
std::vector<std::filesystem::path> files_of_source(const std::filesystem::path& source);

}  // namespace voxwatch
