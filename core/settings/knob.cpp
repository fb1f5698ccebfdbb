#include "core/settings/knob.h"

#include <algorithm>
#include <format>
#include <optional>

#include "core/files/scalars.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

std::optional<double> parse_value(const Knob& knob, std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (knob.field.kind == KnobKind::kBoolean) return parse_boolean(word);
  if (knob.field.kind == KnobKind::kChoice) {
    const auto found = std::ranges::find(knob.choices, word);
    if (found == knob.choices.end()) return std::nullopt;
    return found - knob.choices.begin();
  }
  if (knob.range.allows_auto && word == "auto") return 0;
  const auto value = parse_real(word);
  if (!value || *value < knob.range.least || *value > knob.range.most) return std::nullopt;
  if (knob.field.kind == KnobKind::kReal) return value;
  const auto whole = parse_whole(word);
  return whole && *whole % knob.range.multiple_of == 0 ? value : std::nullopt;
}

}  // namespace

std::string Knob::get(const Settings& settings) const {
  if (field.kind == KnobKind::kPath) return field.read_text(settings);
  const double value = field.read(settings);
  if (field.kind == KnobKind::kBoolean) return value != 0 ? "true" : "false";
  if (field.kind == KnobKind::kChoice) return choices.at(static_cast<std::size_t>(value));
  return range.allows_auto && value == 0 ? "auto" : number_text(value);
}

void Knob::set(Settings& settings, std::string_view text, const Place& place) const {
  if (field.kind == KnobKind::kPath) {
    field.write_text(settings, form.checked(key, text, place));
    return;
  }
  const auto value = parse_value(*this, text);
  if (!value) {
    throw InputError(place, std::format("{}: expected {}, found {}", key, allowed_values(),
                                        text.empty() ? "nothing" : in_quotes(text)));
  }
  field.write(settings, *value);
}

void Knob::copy(const Settings& from, Settings& to) const {
  if (field.kind == KnobKind::kPath) {
    field.write_text(to, field.read_text(from));
  } else {
    field.write(to, field.read(from));
  }
}

bool Knob::differs(const Settings& one, const Settings& other) const {
  if (field.kind == KnobKind::kPath) return field.read_text(one) != field.read_text(other);
  return field.read(one) != field.read(other);
}

std::string Knob::allowed_values() const {
  if (field.kind == KnobKind::kPath) return std::string(form.expected);
  if (field.kind == KnobKind::kBoolean) return "true or false";
  if (field.kind == KnobKind::kChoice) return listed(choices);
  std::string noun = field.kind == KnobKind::kReal ? "a number" : "a whole number";
  if (range.multiple_of > 1) noun = std::format("a multiple of {}", range.multiple_of);
  return (range.allows_auto ? "auto or " : "") + describe_range(noun, range.least, range.most);
}

}  // namespace voxwatch
