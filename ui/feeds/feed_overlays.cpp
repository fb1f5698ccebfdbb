#include "ui/feeds/feed_overlays.h"

#include <QPainter>
#include <algorithm>

#include "ui/theme/theme.h"

namespace voxwatch::ui {

QColor with_alpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

void paint_motion(QPainter& painter, const MotionPacket& motion, const PictureMap& map) {
  const QColor colour = theme().many_cameras;
  const int bin = motion.binning;
  QRect painted;
  for (const Run& run : motion.runs) {
    const QRectF area =
        map.area_of(run.first_x * bin, run.y * bin, (run.last_x - run.first_x + 1) * bin, bin);
    QRect box(area.topLeft().toPoint(), area.bottomRight().toPoint() - QPoint(1, 1));
    box.setSize(box.size().expandedTo({2, 2}));
    if (painted.contains(box)) continue;  // in a small tile, many rows fall on one
    painter.fillRect(box, colour);
    painted = box;
  }
}

void paint_blobs(QPainter& painter, const MotionPacket& motion, const PictureMap& map) {
  const double margin = 2 + std::min(map.scale.x, map.scale.y) / 2;
  QList<QRect> boxes;
  for (const Blob& blob : motion.blobs) {
    const QRectF box(map.point_of({blob.min_px.x, blob.min_px.y}),
                     map.point_of({blob.max_px.x, blob.max_px.y}));
    boxes.push_back(box.adjusted(-margin, -margin, margin - 1, margin - 1).toRect());
  }
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(QPen(theme().text, 0));
  painter.drawRects(boxes);
  painter.restore();
}

void paint_masks(QPainter& painter, const std::vector<Polygon>& masks, const PictureMap& map) {
  if (masks.empty()) return;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, false);
  painter.setPen(QPen(theme().muted, 0));
  for (const QBrush& brush :
       {QBrush(with_alpha(theme().well, 130)), QBrush(theme().muted, Qt::BDiagPattern)}) {
    painter.setBrush(brush);
    for (const Polygon& mask : masks) painter.drawPolygon(map.outline_of(mask), Qt::OddEvenFill);
  }
  painter.restore();
}

}  // namespace voxwatch::ui
