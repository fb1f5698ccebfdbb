#include "core/settings/settings_text.h"

#include <algorithm>
#include <format>

#include "core/settings/assignments.h"
#include "core/settings/flow_text.h"
#include "core/settings/knobs.h"
#include "core/settings/unused_keys.h"

namespace voxwatch {
namespace {

// The key's own line, after a line for each section that the previous key did not open.
std::string yaml_lines(std::string_view key, std::string_view previous_key, const std::string& value) {
  std::string lines;
  std::string indent;
  std::size_t start = 0;
  for (std::size_t dot = key.find('.'); dot != std::string_view::npos; dot = key.find('.', start)) {
    if (!previous_key.starts_with(key.substr(0, dot + 1))) {
      lines += std::format("{}{}:\n", indent, key.substr(start, dot - start));
    }
    indent += "  ";
    start = dot + 1;
  }
  return lines + std::format("{}{}: {}\n", indent, key.substr(start), value);
}

std::string yaml_value(const Knob& knob, const Settings& settings) {
  const bool single_text = knob.field.kind == KnobKind::kPath && knob.form.flow_of == nullptr;
  return single_text ? yaml_quoted(knob.get(settings)) : knob.get(settings);
}

}  // namespace

std::vector<Assignment> assignments_of(const Settings& settings) {
  std::vector<Assignment> all;
  for (const Knob& knob : knobs()) all.push_back({std::string(knob.key), knob.get(settings)});
  return all;
}

std::vector<Assignment> changes_from_defaults(const Settings& settings) {
  std::vector<Assignment> changes;
  for (const Knob& knob : knobs()) {
    if (knob.get(settings) != knob.get({})) changes.push_back({std::string(knob.key), knob.get(settings)});
  }
  return changes;
}

std::string settings_yaml(std::span<const Assignment> assignments) {
  Settings settings;
  for (const Assignment& assignment : assignments) assign(assignment, settings);
  std::string yaml;
  std::string_view previous_key;
  for (const Knob& knob : knobs()) {
    if (std::ranges::count(assignments, knob.key, &Assignment::key) == 0) continue;
    yaml += yaml_lines(knob.key, previous_key, yaml_value(knob, settings));
    previous_key = knob.key;
  }
  for (const Assignment& unused : unused_among(assignments)) {
    const bool is_list = find_unused_key(unused.key)->form.flow_of != nullptr;
    yaml += std::format("{}: {}\n", unused.key, is_list ? unused.value : flow_word(unused.value));
  }
  return yaml;
}

std::string settings_reference() {
  std::string table = "| Key | Default | Unit | Values | Meaning |\n|---|---|---|---|---|\n";
  for (const Knob& knob : knobs()) {
    table += std::format("| `{}` | {} | {} | {} | {} |\n", knob.key, knob.get({}), knob.unit,
                         knob.allowed_values(), knob.help);
  }
  return table;
}

}  // namespace voxwatch
