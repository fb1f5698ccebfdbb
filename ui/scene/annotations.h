// Paints what lies flat over the 3D view: names, the tracks' rings and ids, legends and warnings.
#pragma once

#include <QPainter>

#include "ui/models/live_run.h"
#include "ui/scene/viewpoint.h"

namespace voxwatch::ui {

void paint_annotations(QPainter& painter, const QRect& view, const LiveRun& run, const Viewpoint& viewpoint,
                       double grid_step_m);

}  // namespace voxwatch::ui
