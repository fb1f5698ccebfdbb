// Paints what a camera's motion stage found, and what it was told to ignore, over its picture. GUI thread.
#pragma once

#include <vector>

#include "core/compute/motion_packet.h"
#include "ui/feeds/picture_map.h"

class QColor;
class QPainter;

namespace voxwatch::ui {

QColor with_alpha(QColor colour, int alpha);

// However far the picture is scaled down, a lit pixel stays visible.
void paint_motion(QPainter& painter, const MotionPacket& motion, const PictureMap& map);
void paint_blobs(QPainter& painter, const MotionPacket& motion, const PictureMap& map);
void paint_masks(QPainter& painter, const std::vector<Polygon>& masks, const PictureMap& map);

}  // namespace voxwatch::ui
