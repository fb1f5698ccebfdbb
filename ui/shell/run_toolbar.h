// The toolbar: the commands that open and steer a run, its status, and its open alerts. GUI thread.
#pragma once

#include <QToolBar>
#include <functional>

#include "ui/shell/commands.h"
#include "ui/shell/status_strip.h"

namespace voxwatch::ui {

class RunToolbar : public QToolBar {
 public:
  RunToolbar(const Commands& commands, QAction* fit_view);

  void set_status(const Status& status) { status_->set_status(status); }

 private:
  StatusStrip* status_;
};

}  // namespace voxwatch::ui
