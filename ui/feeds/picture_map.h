// Where a camera's pixels fall on a widget. As in OpenCV, the first pixel's centre is (0, 0).
#pragma once

#include <QPolygonF>
#include <QRectF>

#include "core/geometry/polygon.h"

namespace voxwatch::ui {

struct PictureMap {
  QPointF corner;    // the picture's top left
  Vec2 scale{1, 1};  // the size of one of its pixels

  QPointF point_of(Vec2 pixel) const {
    return corner + QPointF((pixel.x + 0.5) * scale.x, (pixel.y + 0.5) * scale.y);
  }
  Vec2 pixel_at(QPointF point) const {
    return {(point.x() - corner.x()) / scale.x - 0.5, (point.y() - corner.y()) / scale.y - 0.5};
  }
  // What a block of whole pixels covers.
  QRectF area_of(int left, int top, int width, int height) const {
    return {point_of({left - 0.5, top - 0.5}), QSizeF(width * scale.x, height * scale.y)};
  }
  QPolygonF outline_of(const Polygon& polygon) const {
    QPolygonF outline;
    for (const Vec2 pixel : polygon) outline.push_back(point_of(pixel));
    return outline;
  }
};

}  // namespace voxwatch::ui
