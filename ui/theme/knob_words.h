// What the tuning panel calls a knob and its section, all made from the table of settings. Any thread.
#pragma once

#include <QString>

#include "core/settings/knob.h"

namespace voxwatch::ui {

// "Max speed" for tracking.max_speed_mps.
QString knob_title(const Knob& knob);
// "Tracking" for the same.
QString section_title(const Knob& knob);
// "Max speed" too, but by the last part of its key alone: for a list whose heading says the rest.
QString short_title(const Knob& knob);
// Its help, its range, and whether it needs a restart.
QString knob_explanation(const Knob& knob);
// Whether each word stands, in any case, in its key, title, unit or help.
bool matches(const Knob& knob, const QString& search);

}  // namespace voxwatch::ui
