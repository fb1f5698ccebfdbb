// Paints the cameras and their rays to one track, from above, with y up. GUI thread.
#pragma once

class QPainter;
class QRect;

namespace voxwatch::ui {

struct Evidence;

void paint_ray_plan(QPainter& painter, const QRect& area, const Evidence& evidence);

}  // namespace voxwatch::ui
