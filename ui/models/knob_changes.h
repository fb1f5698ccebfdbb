// How one set of settings differs from another, and the presets from which they start. No I/O. Any thread.
#pragma once

#include <string>
#include <vector>

#include "core/settings/knob.h"
#include "core/settings/settings_loader.h"

namespace voxwatch::ui {

struct Preset {
  std::string name = "sky";  // a built-in one's, or a file's
  Settings values;
};

// Throws InputError.
Preset built_in_preset(const std::string& name);

bool differs(const Knob& knob, const Settings& one, const Settings& other);
// In the table's order.
std::vector<const Knob*> differing_knobs(const Settings& one, const Settings& other);

// The preset's values. What fits the machine and the cameras' rate stays, unless the preset sets it.
Settings with_preset(Settings settings, const Preset& preset);

// What a file must say to give these settings, both over the defaults and over that preset.
std::vector<Assignment> assignments_over(const Preset& preset, const Settings& settings);

// Throws InputError where a file with these settings would be refused.
void require_loadable(const Settings& settings);

}  // namespace voxwatch::ui
