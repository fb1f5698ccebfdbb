#include "core/engine/inputs.h"

#include "core/capture/file_source.h"
#include "core/simulation/simulated_site.h"
#include "core/site/site_file.h"

namespace voxwatch {

Site open_site(const std::filesystem::path& file) {
  return is_scenario(file) ? simulated_site(file) : read_site(file);
}

std::unique_ptr<FrameSource> open_source(const SiteCamera& camera, int decoder_threads) {
  if (is_scenario(camera.source)) return open_simulated_source(camera);
  return open_file_source(camera, decoder_threads);
}

}  // namespace voxwatch
