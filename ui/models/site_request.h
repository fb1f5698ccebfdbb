// What the user asks the console to run, and how that becomes an engine.
// Reading and opening touch files and may take seconds: call neither on the GUI thread.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "core/engine/local_engine.h"
#include "core/settings/settings_loader.h"

namespace voxwatch::ui {

struct LoadedSite {
  std::shared_ptr<const Site> site;
  Settings settings;
};

struct SiteRequest {
  std::filesystem::path site;
  SettingsRequest settings;
  bool repeat = false;                    // starts again when it ends
  std::optional<LoadedSite> edited;       // of a restart: runs in place of what the files say
  bool recording = false;                 // the session finds this out: `site` is a recording's folder
  std::optional<NetworkSettings> attach;  // in place of a site: where an engine runs already
  std::function<bool(const std::string& what)> keep_waiting;  // the session's, as EngineOptions has it
};

// Opens no source. Throws InputError.
LoadedSite load_site(const SiteRequest& request);

// It plays at the cameras' pace, with previews and voxels.
EngineOptions console_engine_options();

// An engine in this process, with those options, or the one to attach to. Throws InputError.
std::unique_ptr<Engine> open_live_engine(const SiteRequest& request);

// The file's name; with its folder's, where it is the "site.yaml" that most are.
std::string site_name(const std::filesystem::path& site);

}  // namespace voxwatch::ui
