#include "core/engine/inputs.h"

#include <algorithm>
#include <future>

#include "core/capture/file_source.h"
#include "core/capture/image_sequence.h"
#include "core/capture/live_source.h"
#include "core/compute/backend.h"
#include "core/importing/metadata.h"
#include "core/simulation/scenario_address.h"
#include "core/simulation/simulated_site.h"
#include "core/site/source_address.h"

namespace voxwatch {

Site open_site(const std::filesystem::path& file) {
  return is_scenario(file) ? simulated_site(file) : read_site_or_metadata(file);
}

Decoding decoding_for(const Settings& settings, const Backend& backend, std::ptrdiff_t cameras) {
  Decoding decoding{std::max(thread_count(settings) / static_cast<int>(cameras), 1)};
  decoding.lends = backend.name() != "cuda";
  if (settings.decoder == DecoderChoice::kSoftware) return decoding;
  if (backend.name() == "cuda") {
    decoding.gpu = settings.gpu.device_id;
  } else if (settings.decoder == DecoderChoice::kNvdec) {
    throw InputError("capture.decoder is nvdec, which needs the cuda back end, and this is cpu (" +
                     backend.detail() + "). Use auto, or software");
  }
  return decoding;
}

std::unique_ptr<FrameSource> open_source(const SiteCamera& camera, Decoding decoding,
                                         const LiveSettings* live) {
  if (live != nullptr && camera.node.empty() && is_live_source(camera.source))
    return open_live_source(camera, *live, decoding);
  if (is_scenario(camera.source)) return open_simulated_source(camera);
  return open_file_source(camera, decoding);
}

std::vector<std::unique_ptr<FrameSource>> open_sources(std::span<const SiteCamera> cameras, Decoding decoding,
                                                       const LiveSettings* live) {
  std::vector<std::future<std::unique_ptr<FrameSource>>> opening;
  opening.reserve(cameras.size());
  for (const SiteCamera& camera : cameras)
    opening.push_back(std::async(std::launch::async, open_source, std::cref(camera), decoding, live));
  std::vector<std::unique_ptr<FrameSource>> sources;
  sources.reserve(cameras.size());
  for (auto& source : opening) sources.push_back(source.get());
  return sources;
}

std::vector<std::filesystem::path> files_of_source(const std::filesystem::path& source) {
  std::vector<std::filesystem::path> files{source, split_address(source).base};
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(source, no_folder)) {
    if (is_image_name(entry.path())) files.push_back(entry.path());
  }
  return files;
}

}  // namespace voxwatch
