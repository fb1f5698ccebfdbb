// The panel that shows how hard the machine works, and on what. A figure that cannot be read says so, and
// gives its room to the others. GUI thread.
#pragma once

#include "ui/models/rate_meter.h"
#include "ui/theme/chart_panel.h"

class QTabWidget;

namespace voxwatch::ui {

class ControlPage;
class NodesPage;

class SystemPanel : public ChartPanel {
 public:
  SystemPanel(Session& session, Workspace& workspace);

  void set_run(std::shared_ptr<const LiveRun> run) override;
  void refresh() override;

 private:
  TimeChart* add_row(const QString& title, const QString& unit, int decimals, const QString& help);
  void take_sample(const Sample& sample) override;
  void recall(const Moment& moment) override;

  const Session& sampled_;
  QWidget* machine_;
  QTabWidget* pages_;
  ControlPage* control_;
  NodesPage* nodes_;
  TimeChart* scale_;
  TimeChart* drop_rate_;
  TimeChart* tracks_;
  TimeChart* drops_;
  TimeChart* cpu_;
  TimeChart* memory_;
  TimeChart* gpu_;
  TimeChart* gpu_memory_;
  TimeChart* temperature_;
  TimeChart* power_;
  RateMeter dropped_{1};
};

}  // namespace voxwatch::ui
