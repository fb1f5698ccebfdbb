#include "core/settings/assignments.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"
#include "core/settings/knobs.h"
#include "core/settings/unused_keys.h"

namespace voxwatch {
namespace {

// What may follow a prefix such as "gpu."; "" gives the sections.
std::vector<std::string> names_after(std::string_view prefix) {
  std::vector<std::string> names;
  const auto add = [&](std::string_view key) {
    if (!key.starts_with(prefix)) return;
    const std::string_view rest = key.substr(prefix.size());
    const std::string_view name = rest.substr(0, rest.find('.'));
    if (std::ranges::count(names, name) == 0) names.emplace_back(name);
  };
  for (const Knob& knob : knobs()) add(knob.key);
  for (const UnusedKey& unused : unused_keys()) add(unused.key);
  return names;
}

std::string_view last_name(std::string_view key) {
  return key.substr(key.rfind('.') + 1);
}

std::string advice_on(const std::string& key, const std::vector<std::string>& other_keys) {
  for (const Knob& knob : knobs()) {
    if (last_name(knob.key) == last_name(key)) return std::format("did you mean '{}'?", knob.key);
  }
  std::size_t known = 0;  // the length of the sections that do exist
  while (key.find('.', known) != std::string::npos) {
    const std::size_t next = key.find('.', known) + 1;
    if (names_after(key.substr(0, next)).empty()) break;
    known = next;
  }
  const std::string prefix = key.substr(0, known);
  std::vector<std::string> names = names_after(prefix);
  if (prefix.empty()) names.insert(names.begin(), other_keys.begin(), other_keys.end());
  const std::string nearest = nearest_word(key.substr(known, key.find('.', known) - known), names);
  if (!nearest.empty()) return std::format("did you mean '{}{}'?", prefix, nearest);
  if (prefix.empty()) return "expected " + listed(names);
  return std::format("{} has {}", prefix.substr(0, known - 1), listed(names, "and"));
}

[[noreturn]] void refuse_key(const std::string& key, const Place& place,
                             const std::vector<std::string>& other_keys = {}) {
  if (const auto names = names_after(key + '.'); !names.empty()) {
    throw InputError(place,
                     std::format("'{}' is a section, not a setting; it has {}", key, listed(names, "and")));
  }
  throw InputError(place, std::format("unknown key {}; {}", in_quotes(key), advice_on(key, other_keys)));
}

std::string value_of(const Knob& knob, const YamlNode& node) {
  const bool is_text = knob.field.kind == KnobKind::kPath;
  if (!is_text && (node.is_map() || node.is_list() || node.is_empty()))
    node.fail_expecting(knob.allowed_values());
  std::string value = is_text ? knob.form.read(node) : node.text();
  Settings trial;
  knob.set(trial, value, node.place());
  return is_text && knob.form.is_path && knob.differs(trial, {}) ? path_beside(node) : value;
}

void collect(const YamlNode& node, const std::vector<std::string>& other_keys,
             std::vector<Assignment>& found) {
  const std::string& key = node.path();
  const Knob* knob = find_knob(key);
  if (const UnusedKey* unused = find_unused_key(key); knob != nullptr || unused != nullptr) {
    if (const auto first = std::ranges::find(found, key, &Assignment::key); first != found.end()) {
      throw InputError(node.key_place(),
                       std::format("duplicate key '{}'; it is also on line {}", key, first->place.line));
    }
    std::string value = knob != nullptr ? value_of(*knob, node) : unused->form.read(node);
    found.push_back({key, std::move(value), node.place()});
  } else if ((node.is_map() || node.is_empty()) && !names_after(key + '.').empty()) {
    for (const YamlNode& entry : node.entries()) collect(entry, other_keys, found);
  } else {
    refuse_key(key, node.key_place(), other_keys);
  }
}

}  // namespace

std::vector<Assignment> read_assignments(const YamlNode& root, const std::vector<std::string>& other_keys) {
  std::vector<Assignment> found;
  for (const YamlNode& section : root.entries()) {
    if (std::ranges::count(other_keys, section.key()) == 0) collect(section, other_keys, found);
  }
  return found;
}

Assignment parse_assignment(std::string_view flag) {
  const Place place{"--set"};
  const std::size_t equals = flag.find('=');
  if (equals == std::string_view::npos) {
    throw InputError(place, "expected KEY=VALUE, as in motion.binning=2, found " + in_quotes(flag));
  }
  return {lower_case(trimmed(flag.substr(0, equals))), std::string(trimmed(flag.substr(equals + 1))), place};
}

void assign(const Assignment& assignment, Settings& settings) {
  if (const Knob* knob = find_knob(assignment.key)) {
    knob->set(settings, assignment.value, assignment.place);
  } else if (const UnusedKey* unused = find_unused_key(assignment.key)) {
    unused->form.checked(assignment.key, assignment.value, assignment.place);
  } else {
    refuse_key(assignment.key, assignment.place);
  }
}

}  // namespace voxwatch
