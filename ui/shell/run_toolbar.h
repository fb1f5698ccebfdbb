// The toolbar: the commands that open and steer a run, and its status. GUI thread.
#pragma once

#include <QToolBar>
#include <functional>

#include "ui/models/session.h"
#include "ui/shell/status_strip.h"

namespace voxwatch::ui {

class RunToolbar : public QToolBar {
 public:
  RunToolbar(Session& session, const std::function<void()>& fit_view, QWidget* parent = nullptr);

  void refresh(const LiveRun* run) { status_->set_status(status_of(session_, run)); }

 private:
  QAction* add_command(const QString& name, const QString& text, const QKeySequence& keys,
                       const std::function<void()>& action);
  void choose_site();
  void follow_phase();

  Session& session_;
  QAction* pause_;
  QAction* restart_;
  StatusStrip* status_;
};

}  // namespace voxwatch::ui
