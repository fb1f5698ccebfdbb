#include <iostream>
#include <memory>

#include "app/cli/commands.h"
#include "core/engine/inputs.h"
#include "core/settings/settings_text.h"

namespace voxwatch::cli {
namespace {

struct SettingsOptions {
  std::filesystem::path site;
  bool reference = false;
  SettingsRequest settings;
};

void print_settings(const SettingsOptions& options) {
  const Site site = options.site.empty() ? Site{} : open_site(options.site);
  const Settings settings = load_settings(options.settings, site.settings);
  std::cout << (options.reference ? settings_reference() : settings_yaml(assignments_of(settings)));
}

}  // namespace

void add_settings(CommandLine& line) {
  const auto options = std::make_shared<SettingsOptions>();
  line.add("settings", "Print the settings in effect, as YAML that --config accepts")
      .option("SITE", options->site, "A site file, whose own settings then count")
      .flag("--reference", options->reference, "Print every setting's default, range and meaning instead")
      .settings(options->settings)
      .example("voxwatch settings --preset close > mine.yaml")
      .run([options] { print_settings(*options); });
}

}  // namespace voxwatch::cli
