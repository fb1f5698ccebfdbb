// The panels that the window docks round the 3D view, and where each first stands.
#pragma once

#include <vector>

#include "ui/models/session.h"
#include "ui/models/workspace.h"
#include "ui/theme/panel.h"

namespace voxwatch::ui {

struct DockedPanel {
  QString title;
  Qt::DockWidgetArea area;
  Panel* panel;  // for the caller to own
};

std::vector<DockedPanel> make_panels(Session& session, Workspace& workspace);

}  // namespace voxwatch::ui
