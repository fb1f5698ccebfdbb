// Paints what lies flat over the 3D view: names, the tracks' rings and ids, legends and warnings.
#pragma once

#include <QPainter>
#include <span>
#include <vector>

#include "ui/models/live_run.h"
#include "ui/scene/view_controls.h"
#include "ui/scene/viewpoint.h"

namespace voxwatch::ui {

struct Annotations {
  const LiveRun& run;
  const Viewpoint& viewpoint;
  const ViewControls& controls;
  std::span<const Zone> zones;
  const TrackPoint* chosen = nullptr;
  QString caption;  // of the viewpoint, where the picture does not tell it
  double grid_step_m = 1;
  bool with_heights = false;
};

struct TrackMark {
  std::uint32_t id = 0;
  QPointF centre;
};

// Gives the tracks that are in view.
std::vector<TrackMark> paint_annotations(QPainter& painter, const QRect& view, const Annotations& what);

}  // namespace voxwatch::ui
