// Marks tracks and names things over a picture, alike in every panel. Each lives for one painting. GUI
// thread.
#pragma once

#include <QPainter>
#include <QPixmap>
#include <array>
#include <vector>

#include "core/tracking/fusion_result.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {

// A ring, so that what it marks stays visible; broken while the track coasts.
class TrackRings {
 public:
  TrackRings(QPainter& painter, double radius_px) : painter_(painter), radius_px_(radius_px) {}

  void draw(const TrackPoint& track, QPointF centre);
  double radius_px() const { return radius_px_; }
  // What no label may cover.
  QRectF area(QPointF centre) const {
    return QRectF(centre, centre).adjusted(-radius_px_, -radius_px_, radius_px_, radius_px_);
  }

 private:
  QPixmap render(const TrackPoint& track) const;

  QPainter& painter_;
  double radius_px_;
  std::array<std::array<QPixmap, 2>, kTrackColours> sprites_;  // a wall may show thousands of rings
};

// Plain text beside a point. Labels never overlap or leave the bounds: one that finds no room is left out.
class Labels {
 public:
  Labels(QPainter& painter, const QRectF& bounds) : painter_(painter), bounds_(bounds) {}

  void keep_clear(const QRectF& area) { taken_.push_back(area); }
  void draw(const QString& text, const QColor& colour, QPointF anchor, double distance_px);
  void draw_below(const QString& text, const QColor& colour, QPointF anchor, double distance_px);

 private:
  bool draw_if_free(const QString& text, const QColor& colour, const QRectF& box);

  QPainter& painter_;
  QRectF bounds_;
  std::vector<QRectF> taken_;
};

// Text on a dark plate, which is readable over any picture.
QSizeF plate_size(const QPainter& painter, const QString& text);
void draw_plate(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour);

}  // namespace voxwatch::ui
