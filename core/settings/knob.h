// Describes one setting: enough to read it from YAML or a flag, check it, print it and explain it.
// knobs.h has the table of them. Immutable, so any thread may use one.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/files/input_error.h"
#include "core/settings/settings.h"
#include "core/settings/text_form.h"

namespace voxwatch {

// kPath is any text that is typed: a path, unless the knob has another form.
enum class KnobKind : std::uint8_t { kWhole, kReal, kBoolean, kChoice, kPath };

// The way to a member of Settings. A boolean passes as 0 or 1, and a choice as its index. Text has
// the last two instead.
struct KnobField {
  KnobKind kind = KnobKind::kReal;
  double (*read)(const Settings&) = nullptr;
  void (*write)(Settings&, double) = nullptr;
  const std::string& (*read_text)(const Settings&) = nullptr;
  void (*write_text)(Settings&, std::string_view) = nullptr;
};

struct KnobRange {
  double least = 0;
  double most = 0;
  int multiple_of = 1;       // of a whole number
  bool allows_auto = false;  // stored as 0
};

struct Knob {
  std::string_view key;
  KnobField field;
  KnobRange range;                   // of a number
  std::vector<std::string> choices;  // of a choice, in its enum's order
  TextForm form = kPathForm;         // of text
  std::string_view unit;
  bool needs_restart = false;  // it sizes buffers or threads, and so could not change between steps
  bool essential = false;      // one of the few that are tuned first
  std::string_view help;

  // Text that set() takes back unchanged.
  std::string get(const Settings& settings) const;
  // Throws InputError, and then leaves the settings as they were.
  void set(Settings& settings, std::string_view text, const Place& place) const;
  void copy(const Settings& from, Settings& to) const;
  bool differs(const Settings& one, const Settings& other) const;
  // "a whole number from 1 to 16"
  std::string allowed_values() const;
};

}  // namespace voxwatch
