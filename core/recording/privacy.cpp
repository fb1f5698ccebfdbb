#include "core/recording/privacy.h"

#include <algorithm>

#include "core/settings/knobs.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

bool holds_url(std::string_view text) {
  return text.find("://") != std::string_view::npos;
}

std::string host_of(const std::string& source) {
  if (!is_live_source(source) || !holds_url(source)) return source;
  const std::size_t start = source.find("://") + 3;
  const std::size_t end = source.find_first_of("/?#", start);
  // With an @ further on, either side of it may be part of a password.
  if (source.find('@', end) != std::string::npos) return source.substr(0, start) + "***";
  return shown_source(source.substr(0, end));
}

bool is_secret(const Assignment& assignment) {
  if (holds_url(assignment.value)) return true;
  const auto knob = std::ranges::find(knobs(), assignment.key, &Knob::key);
  if (knob == knobs().end()) return false;
  Settings settings;
  try {
    knob->set(settings, assignment.value, assignment.place);
  } catch (const InputError&) {
    return true;  // it was overruled, or the run would not have started
  }
  return knob->differs(settings, without_secrets(settings));
}

}  // namespace

Settings without_secrets(Settings settings) {
  const Settings defaults;
  settings.outlets = defaults.outlets;
  settings.network.certificate.clear();
  for (const Knob& knob : knobs()) {
    if (knob.field.read_text != nullptr && holds_url(knob.get(settings))) knob.copy(defaults, settings);
  }
  return settings;
}

Site without_secrets(Site site) {
  for (SiteCamera& camera : site.cameras) camera.source = host_of(camera.source);
  std::erase_if(site.settings, is_secret);
  return site;
}

}  // namespace voxwatch
