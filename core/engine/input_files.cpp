#include "core/engine/input_files.h"

#include <algorithm>

#include "core/engine/inputs.h"
#include "core/files/spelling.h"
#include "core/settings/alert_actions.h"

namespace voxwatch {

namespace fs = std::filesystem;

std::vector<fs::path> files_of_site(const Site& site) {
  std::vector<fs::path> files{site.file};
  for (const SiteCamera& camera : site.cameras) {
    files.emplace_back(camera.place.origin);  // a scenario may take its cameras from another file
    std::ranges::move(files_of_source(camera.source), std::back_inserter(files));
    PathSpeller speller;
    for (const TimedImage& image : camera.images)
      files.push_back(speller.as_on_disk(fs::path(camera.source) / image.file));
  }
  return files;
}

std::vector<fs::path> files_of_run(const Site& site, const SettingsRequest& request,
                                   const Settings& settings) {
  std::vector<fs::path> files = files_of_site(site);
  files.insert(files.end(), request.config_files.begin(), request.config_files.end());
  const OutletSettings& outlets = settings.outlets;
  files.insert(files.end(), {outlets.alerts.ca_file, outlets.alerts.mail.password_file, outlets.mqtt.ca_file,
                             outlets.mqtt.password_file, settings.network.certificate});
  for (const AlertAction& action : actions_in(outlets.alerts.actions))
    files.insert(files.end(), {action.url_file, action.password_file});
  return files;
}

}  // namespace voxwatch
