// The panel in which zones are added, shaped and removed. An edit takes effect with the next step; one that
// the site file could not hold is refused, with the reason. GUI thread.
#pragma once

#include "ui/models/workspace.h"
#include "ui/theme/panel.h"

class QComboBox;
class QLabel;

namespace voxwatch::ui {

class ZoneForm;
class ZonePlan;

class ZonesPanel : public Panel {
 public:
  explicit ZonesPanel(Workspace& workspace);

  void set_run(std::shared_ptr<const LiveRun> run) override;
  void refresh() override;

 private:
  void make_actions();
  void lay_out();
  std::vector<Zone> zones() const;
  void choose(int zone, int corner);
  void add(ZoneShape shape);
  void replace_chosen(const Zone& zone);
  void remove_chosen();
  void show_zones();

  Workspace& workspace_;
  Box volume_;
  int chosen_ = -1;
  int corner_ = 0;
  QComboBox* names_;
  ZonePlan* plan_;
  ZoneForm* form_;
  QLabel* note_;
  QList<QAction*> adders_;
  QAction* remove_ = nullptr;
};

}  // namespace voxwatch::ui
