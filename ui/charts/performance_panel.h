// The panel that shows whether the engine keeps up: its frame rate against the target, and its latency.
// GUI thread.
#pragma once

#include <memory>

#include "ui/models/live_run.h"
#include "ui/theme/panel.h"

namespace voxwatch::ui {

class TimeChart;

class PerformancePanel : public Panel {
 public:
  explicit PerformancePanel(QWidget* parent = nullptr);

  void set_run(std::shared_ptr<const LiveRun> run) override;
  // Costs nothing unless there is a new sample.
  void refresh() override;

 private:
  std::shared_ptr<const LiveRun> run_;
  TimeChart* rate_;
  TimeChart* latency_;
  double shown_s_ = 0;  // the time of the newest sample that is drawn
};

}  // namespace voxwatch::ui
