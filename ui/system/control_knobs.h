// The knobs of adaptive control, as the Tuning panel has them too. GUI thread.
#pragma once

#include <QScrollArea>

#include "ui/models/session.h"
#include "ui/models/workspace.h"

namespace voxwatch::ui {

QScrollArea* make_control_knobs(Session& session, Workspace& workspace);

}  // namespace voxwatch::ui
