// The line at the foot of the window: what has just been done, how the 3D view is filled, and the clocks,
// which tell local time. GUI thread.
#pragma once

#include <QStatusBar>

#include "ui/models/live_run.h"

class QLabel;

namespace voxwatch::ui {

class StatusBar : public QStatusBar {
 public:
  StatusBar();

  // `run` is null where no site is open.
  void refresh(const LiveRun* run, const QString& drawing_path);
  void tell(const QString& text);

 private:
  QLabel* drawing_;
  QLabel* site_clock_;
  QLabel* clock_;
};

}  // namespace voxwatch::ui
