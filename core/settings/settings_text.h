// Writes settings out: as YAML that reads back the same, and as the manual's reference table. Any thread.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/settings/settings_loader.h"

namespace voxwatch {

// One for each knob, in the table's order.
std::vector<Assignment> assignments_of(const Settings& settings);

// Only those that differ from the defaults.
std::vector<Assignment> changes_from_defaults(const Settings& settings);

// Nested by section, in the table's order. Of two for one key, the later wins. Throws InputError.
std::string settings_yaml(std::span<const Assignment> assignments);

// A Markdown table with a row for each knob.
std::string settings_reference();

}  // namespace voxwatch
