// The one table of settings. A new setting is a member in settings.h and a row in knobs.cpp; files, --set and
// the reference page follow from the row. Immutable, so any thread may read it.
#pragma once

#include <span>

#include "core/settings/knob.h"

namespace voxwatch {

// The knobs of one section stand together.
std::span<const Knob> knobs();
// Null where there is none.
const Knob* find_knob(std::string_view key);

// Takes from `wanted` every knob that needs no restart.
Settings with_live_knobs(Settings running, const Settings& wanted);

}  // namespace voxwatch
