// Asks where an engine runs, and how the console proves who it is. It returns at once, and deletes itself.
// GUI thread.
#pragma once

#include <functional>

#include "core/settings/settings.h"

class QWidget;

namespace voxwatch::ui {

// It offers `last`, and leaves as they are the settings for which it has no field.
void ask_where_to_attach(QWidget& window, const NetworkSettings& last,
                         const std::function<void(const NetworkSettings&)>& chosen);

}  // namespace voxwatch::ui
