#include "ui/models/knob_changes.h"

#include <algorithm>
#include <array>

#include "core/files/words.h"
#include "core/settings/knobs.h"
#include "core/settings/settings_text.h"

namespace voxwatch::ui {
namespace {

bool fits_the_installation(const Knob& knob) {
  return std::ranges::any_of(
      std::array{"system.", "gpu.", "cpu.", "memory.", "capture.", "profiling.", "pipeline.", "adaptive.",
                 "alerts.actions", "alerts.delivery.", "alerts.email.", "outlets.", "network.", "recording."},
      [&](const char* section) { return knob.key.starts_with(section); });
}

}  // namespace

Preset built_in_preset(const std::string& name) {
  return {lower_case(name), load_settings({.preset = name})};
}

bool differs(const Knob& knob, const Settings& one, const Settings& other) {
  return knob.differs(one, other);
}

std::vector<const Knob*> differing_knobs(const Settings& one, const Settings& other) {
  std::vector<const Knob*> found;
  for (const Knob& knob : knobs()) {
    if (differs(knob, one, other)) found.push_back(&knob);
  }
  return found;
}

Settings with_preset(Settings settings, const Preset& preset) {
  for (const Knob& knob : knobs()) {
    if (fits_the_installation(knob) && !differs(knob, preset.values, {})) continue;
    knob.copy(preset.values, settings);
  }
  return settings;
}

std::vector<Assignment> assignments_over(const Preset& preset, const Settings& settings) {
  std::vector<Assignment> needed;
  for (const Knob& knob : knobs()) {
    if (differs(knob, settings, {}) || differs(knob, settings, preset.values)) {
      needed.push_back({std::string(knob.key), knob.get(settings)});
    }
  }
  return needed;
}

void require_loadable(const Settings& settings) {
  load_settings({}, assignments_of(settings));
}

}  // namespace voxwatch::ui
