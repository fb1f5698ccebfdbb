#include "ui/models/site_request.h"

#include "core/engine/inputs.h"
#include "core/remote/remote_engine.h"
#include "core/remote/site_engine.h"
#include "core/settings/assignments.h"
#include "core/settings/unused_keys.h"

namespace voxwatch::ui {

LoadedSite load_site(const SiteRequest& request) {
  if (request.edited) return *request.edited;
  auto site = std::make_shared<const Site>(open_site(request.site));
  require_trackable(*site);
  return {site, load_settings(request.settings, site->settings)};
}

EngineOptions console_engine_options() {
  constexpr int kPreviewSidePx = 480;  // about a tile's, on a full HD screen
  return {.live = true, .preview_side_px = kPreviewSidePx, .voxels = true};
}

std::unique_ptr<Engine> open_live_engine(const SiteRequest& request) {
  if (request.attach) return attach_to_engine(*request.attach, request.keep_waiting);
  const LoadedSite loaded = load_site(request);
  std::vector<std::string> notes;
  if (!request.edited) notes = notes_on_unused(all_layers(request.settings, loaded.site->settings));
  EngineOptions options = console_engine_options();
  options.keep_waiting = request.keep_waiting;
  return open_site_engine(loaded.site, loaded.settings, std::move(options), notes);
}

std::string site_name(const std::filesystem::path& site) {
  return site.stem() == "site" ? site.parent_path().filename() / site.filename() : site.filename();
}

}  // namespace voxwatch::ui
