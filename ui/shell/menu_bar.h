// The menus. An action's shortcut works all over the window because it stands in one of them. GUI thread.
#pragma once

#include <QMenuBar>
#include <functional>
#include <vector>

#include "ui/shell/commands.h"

class QDockWidget;

namespace voxwatch::ui {

class MenuBar : public QMenuBar {
 public:
  // The 3D view, and each docked panel that has actions, gets a menu of its own.
  MenuBar(const Commands& commands, const QWidget& scene, const std::vector<QDockWidget*>& docks);

  void set_recent_sites(const QStringList& sites, const std::function<void(const QString&)>& open);

 private:
  // Null stands for a separator.
  void add_menu(const QString& title, const QList<QAction*>& actions);

  QMenu* recent_;
};

}  // namespace voxwatch::ui
