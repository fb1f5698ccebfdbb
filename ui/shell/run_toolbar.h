// The toolbar: the commands that open and steer a run, its status, and its open alerts. GUI thread.
#pragma once

#include <QToolBar>
#include <functional>

#include "ui/shell/commands.h"
#include "ui/shell/status_strip.h"

namespace voxwatch::ui {

class AlertCount;

class RunToolbar : public QToolBar {
 public:
  RunToolbar(const Commands& commands, QAction* fit_view, const std::function<void()>& show_alerts);

  void set_status(const Status& status) { status_->set_status(status); }
  void set_open_alerts(int count);
  void set_critical(bool critical);

 private:
  StatusStrip* status_;
  AlertCount* alerts_;
};

}  // namespace voxwatch::ui
