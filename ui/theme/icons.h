// The line icons of resources/icons, in the colours of whichever theme holds when they are drawn. GUI thread.
#pragma once

#include <QIcon>

namespace voxwatch::ui {

// `name` has no folder and no ".svg".
QIcon themed_icon(const QString& name);

}  // namespace voxwatch::ui
