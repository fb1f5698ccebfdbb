// What a console may know of an engine, and what it may change. Pure functions, for any thread.
#pragma once

#include <string>
#include <string_view>

#include "core/settings/knob.h"
#include "core/site/site.h"

namespace voxwatch {

// A path, an address or a login. It never leaves the engine.
bool is_private(const Knob& knob);
bool console_may_change(const Knob& knob);

// The private knobs are at their defaults.
Settings disclosed(Settings settings);
// It has no sources and no settings, and its file is a name alone.
Site disclosed(Site site);
// A message with no URL, no mailbox and no folder in it.
std::string disclosed_text(std::string_view text);

}  // namespace voxwatch
