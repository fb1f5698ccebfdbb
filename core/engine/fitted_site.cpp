#include "core/engine/fitted_site.h"

#include "core/site/scaled_camera.h"

namespace voxwatch {

std::shared_ptr<const Site> fitted_to(std::shared_ptr<const Site> site,
                                      std::span<const std::unique_ptr<FrameSource>> sources) {
  std::shared_ptr<Site> fitted;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const SourceInfo& source = sources[i]->info();
    const std::optional<PictureSize> size = source.format ? source.format->size : source.remote_size;
    if (!size || size == site->cameras[i].size) continue;
    if (!fitted) fitted = std::make_shared<Site>(*site);
    fitted->cameras[i] = scaled_to(site->cameras[i], *size);
  }
  return fitted ? fitted : std::move(site);
}

}  // namespace voxwatch
