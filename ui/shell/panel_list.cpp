#include "ui/shell/panel_list.h"

#include "ui/charts/performance_panel.h"
#include "ui/feeds/feed_wall.h"
#include "ui/tuning/tuning_panel.h"

namespace voxwatch::ui {

std::vector<DockedPanel> make_panels([[maybe_unused]] Session& session,
                                     [[maybe_unused]] Workspace& workspace) {
  std::vector<DockedPanel> panels;
  panels.push_back({"Feeds", Qt::LeftDockWidgetArea, new FeedWall});

  panels.push_back({"Performance", Qt::BottomDockWidgetArea, new PerformancePanel});
  panels.push_back({"Tuning", Qt::RightDockWidgetArea, new TuningPanel(session, workspace)});
  return panels;
}

}  // namespace voxwatch::ui
