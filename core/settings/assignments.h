// Finds the knobs that a YAML file or a --set flag names, and checks each value on its own. Keys match in any
// case, nested or dotted. All of these throw InputError. Any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/files/yaml_reader.h"
#include "core/settings/settings_loader.h"

namespace voxwatch {

// `other_keys` are the top-level keys that are no settings, such as a site's "cameras".
std::vector<Assignment> read_assignments(const YamlNode& root,
                                         const std::vector<std::string>& other_keys = {});

// From "key.path=value".
Assignment parse_assignment(std::string_view flag);

// A key that has no effect is only checked.
void assign(const Assignment& assignment, Settings& settings);

// Those of every layer, in the order in which they apply.
std::vector<Assignment> all_layers(const SettingsRequest& request, std::span<const Assignment> from_site);

}  // namespace voxwatch
