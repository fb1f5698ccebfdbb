#include "core/remote/disclosure.h"

#include <algorithm>

#include "core/settings/knobs.h"

namespace voxwatch {
namespace {

std::string disclosed_word(std::string_view word) {
  const bool has_punctuation = word.ends_with(':') || word.ends_with(',') || word.ends_with(';');
  if (word.find("://") != std::string_view::npos || word.find('@') != std::string_view::npos)
    return has_punctuation ? std::string("***") + word.back() : "***";
  const std::size_t root = word.find_first_not_of("'\"(");
  if (root == std::string_view::npos || word[root] != '/') return std::string(word);
  return std::string(word.substr(0, root)).append(word.substr(word.rfind('/') + 1));
}

}  // namespace

// The only texts that act at once are lists of cameras.
bool is_private(const Knob& knob) {
  return knob.field.kind == KnobKind::kPath && (knob.needs_restart || knob.form.flow_of == nullptr);
}

bool console_may_change(const Knob& knob) {
  return !knob.needs_restart && !is_private(knob);
}

Settings disclosed(Settings settings) {
  const Settings defaults;
  for (const Knob& knob : knobs()) {
    if (is_private(knob)) knob.copy(defaults, settings);
  }
  return settings;
}

Site disclosed(Site site) {
  site.file = site.file.filename();
  site.settings.clear();
  for (SiteCamera& camera : site.cameras) {
    camera.source.clear();
    camera.images.clear();
  }
  return site;
}

std::string disclosed_text(std::string_view text) {
  constexpr std::size_t kMostBytes = 2000;
  std::string told;
  for (std::size_t start = 0; start < text.size() && told.size() < kMostBytes;) {
    const std::size_t end = std::min(text.find_first_of(" \n", start), text.size());
    told.append(disclosed_word(text.substr(start, end - start))).append(text.substr(end, 1));
    start = end + 1;
  }
  return told.substr(0, kMostBytes);
}

}  // namespace voxwatch
