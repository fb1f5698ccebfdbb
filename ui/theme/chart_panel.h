// A panel of charts. It samples the running engine at monitoring.update_rate_hz, also while it is hidden, and
// draws only while it is shown. Its clock stands while the files are held. In a replay it shows the stored
// figures, and samples on. GUI thread.
#pragma once

#include <QElapsedTimer>
#include <QTimer>
#include <memory>
#include <vector>

#include "ui/models/session.h"
#include "ui/theme/panel.h"
#include "ui/theme/time_chart.h"

namespace voxwatch::ui {

class ChartPanel : public Panel {
 public:
  void set_run(std::shared_ptr<const LiveRun> run) override;
  void refresh() override;

 protected:
  struct Sample {
    double time_s = 0;
    const Snapshot* newest = nullptr;  // null before the first step
    double published_s = 0;            // of `newest`, by the engine's clock less the pauses
  };

  ChartPanel(Session& session, Workspace& workspace);

  // For the caller to lay out.
  TimeChart* add_chart(const QString& title, ChartStyle style);

  // For each step that the window sees, which is all of them unless they come faster than it polls.
  virtual void note_step(const Snapshot& /*snapshot*/, double /*time_s*/) {}
  virtual void take_sample(const Sample& sample) = 0;
  virtual void recall(const Moment& moment) = 0;
  virtual void end_recall();
  virtual void redraw();

 private:
  void follow_settings();
  void poll();
  void flag_decisions();

  Session& session_;
  Workspace& workspace_;
  std::shared_ptr<const LiveRun> run_;
  std::shared_ptr<const Moment> recalled_;
  std::int64_t shown_step_ = -1;
  std::vector<TimeChart*> charts_;
  QTimer timer_;
  QElapsedTimer clock_;
  std::shared_ptr<const Snapshot> newest_;
  std::uint64_t flagged_decision_ = 0;
  double published_s_ = 0;
  double running_s_ = 0;
  double paused_s_ = 0;
  double next_sample_s_ = 0;
};

}  // namespace voxwatch::ui
