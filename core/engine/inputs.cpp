#include "core/engine/inputs.h"

#include "core/capture/file_source.h"
#include "core/capture/image_sequence.h"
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

std::vector<std::filesystem::path> files_of_source(const std::filesystem::path& source) {
  std::vector<std::filesystem::path> files{source};
  std::error_code no_folder;
  for (const auto& entry : std::filesystem::directory_iterator(source, no_folder)) {
    if (is_image_name(entry.path())) files.push_back(entry.path());
  }
  return files;
}

}  // namespace voxwatch
