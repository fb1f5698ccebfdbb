// What the shell knows of every panel. A panel's actions() go into a menu of its own. GUI thread.
#pragma once

#include <QWidget>
#include <memory>

#include "ui/models/live_run.h"

namespace voxwatch::ui {

class Panel : public QWidget {
 public:
  using QWidget::QWidget;

  // After the workspace has begun that run.
  virtual void set_run(std::shared_ptr<const LiveRun> run) = 0;
  // With each redraw of the window, while it is visible: the run may have a newer snapshot.
  virtual void refresh() { update(); }
};

}  // namespace voxwatch::ui
