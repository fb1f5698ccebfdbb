#include "ui/shell/run_toolbar.h"

#include "ui/theme/icons.h"

namespace voxwatch::ui {

RunToolbar::RunToolbar(const Commands& commands, QAction* fit_view)
    : QToolBar("Run"), status_(new StatusStrip) {
  setObjectName("toolbar");
  setMovable(false);
  setIconSize({16, 16});
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

  fit_view->setIcon(themed_icon("fit"));
  fit_view->setIconVisibleInMenu(false);
  addActions({commands.open, commands.save, commands.pause, commands.restart, fit_view});
  addSeparator();
  addWidget(status_);
}

}  // namespace voxwatch::ui
