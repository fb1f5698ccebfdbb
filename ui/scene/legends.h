// Paints the keys to the 3D view: the compass, the scales and the voxels' colours. Each gives the area that
// it covers.
#pragma once

#include <QPainter>

#include "ui/scene/viewpoint.h"

namespace voxwatch::ui {

inline constexpr int kViewMarginPx = 10;

// At the bottom left. North is the world's y, and east its x.
QRectF paint_compass(QPainter& painter, const QRect& view, const Viewpoint& viewpoint);
// Beside the compass: the grid's step; or a bar, where there is no perspective.
QRectF paint_scale(QPainter& painter, const QRect& view, const Viewpoint& viewpoint, double grid_step_m);
// Along the right edge, for a level view with no perspective.
QRectF paint_heights(QPainter& painter, const QRect& view, const Viewpoint& viewpoint);
// At the bottom right.
QRectF paint_voxel_legend(QPainter& painter, const QRect& view, int cameras);

}  // namespace voxwatch::ui
