// Builds validated Settings from their layers. Later wins: the defaults, the preset, the site's own settings,
// each --config file, each --set.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/files/input_error.h"
#include "core/settings/settings.h"

namespace voxwatch {

// One knob's value as the user wrote it.
struct Assignment {
  std::string key;
  std::string value;
  Place place;
};

// What the command line says.
struct SettingsRequest {
  std::string preset = "sky";
  std::vector<std::filesystem::path> config_files;
  std::vector<std::string> sets;  // key.path=value
  std::string backend;            // --backend, which wins over all; empty where it was not given
};

// Throws InputError.
Settings load_settings(const SettingsRequest& request, std::span<const Assignment> from_site = {});

}  // namespace voxwatch
