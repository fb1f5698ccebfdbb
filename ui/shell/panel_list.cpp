#include "ui/shell/panel_list.h"

#include "ui/alerts/alerts_panel.h"
#include "ui/charts/performance_panel.h"
#include "ui/feeds/feed_wall.h"
#include "ui/system/system_panel.h"
#include "ui/tracks/tracks_panel.h"
#include "ui/tuning/tuning_panel.h"
#include "ui/zones/zones_panel.h"

namespace voxwatch::ui {

std::vector<DockedPanel> make_panels(Session& session, Workspace& workspace) {
  std::vector<DockedPanel> panels;
  panels.push_back({"Feeds", Qt::LeftDockWidgetArea, new FeedWall(workspace)});
  panels.push_back({"Tracks", Qt::RightDockWidgetArea, new TracksPanel(workspace)});

  panels.push_back({"Performance", Qt::BottomDockWidgetArea, new PerformancePanel(session, workspace)});
  panels.push_back({"Tuning", Qt::RightDockWidgetArea, new TuningPanel(session, workspace)});
  panels.push_back({"Zones", Qt::RightDockWidgetArea, new ZonesPanel(workspace)});
  panels.push_back({"System", Qt::RightDockWidgetArea, new SystemPanel(session, workspace)});
  panels.push_back({"Alerts", Qt::BottomDockWidgetArea, new AlertsPanel(session, workspace)});
  return panels;
}

}  // namespace voxwatch::ui
