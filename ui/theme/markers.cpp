#include "ui/theme/markers.h"

#include <algorithm>
#include <cmath>

namespace voxwatch::ui {
namespace {

constexpr double kRingMarginPx = 3;

QColor shade() {
  QColor colour = theme().well;
  colour.setAlpha(215);
  return colour;
}

}  // namespace

void TrackRings::draw(const TrackPoint& track, QPointF centre) {
  QPixmap& sprite = sprites_[track.id % kTrackColours][track.measured ? 1 : 0];
  if (sprite.isNull()) sprite = render(track);
  const double half_px = sprite.deviceIndependentSize().width() / 2;
  painter_.drawPixmap(centre - QPointF(half_px, half_px), sprite);
}

QPixmap TrackRings::render(const TrackPoint& track) const {
  const double ratio = painter_.device()->devicePixelRatio();
  const int side = static_cast<int>(std::ceil(2 * (radius_px_ + kRingMarginPx) * ratio));
  QPixmap sprite(side, side);
  sprite.setDevicePixelRatio(ratio);
  sprite.fill(Qt::transparent);

  QPainter painter(&sprite);
  painter.setRenderHint(QPainter::Antialiasing);
  const QPointF centre = QPointF(side, side) / (2 * ratio);
  painter.setPen(QPen(shade(), radius_px_ > 5 ? 4.6 : 3.2));
  painter.drawEllipse(centre, radius_px_, radius_px_);
  painter.setPen(QPen(track_colour(track.id), 1.8, track.measured ? Qt::SolidLine : Qt::DotLine));
  painter.drawEllipse(centre, radius_px_, radius_px_);
  return sprite;
}

void Labels::draw(const QString& text, const QColor& colour, QPointF anchor, double distance_px) {
  const QSizeF size = plate_size(painter_, text);
  const double right = distance_px + 1;
  const double left = -right - size.width();
  const double above = -distance_px / 2 - size.height();
  const double below = distance_px / 2;
  for (const QPointF corner : {QPointF(right, above), {left, above}, {right, below}, {left, below}}) {
    if (draw_if_free(text, colour, QRectF(anchor + corner, size))) return;
  }
}

void Labels::draw_below(const QString& text, const QColor& colour, QPointF anchor, double distance_px) {
  const QSizeF size = plate_size(painter_, text);
  if (!draw_if_free(text, colour, QRectF(anchor + QPointF(-size.width() / 2, distance_px), size))) {
    draw(text, colour, anchor, distance_px);
  }
}

bool Labels::draw_if_free(const QString& text, const QColor& colour, const QRectF& box) {
  const auto overlaps = [&](const QRectF& other) { return other.intersects(box); };
  if (!bounds_.contains(box) || std::ranges::any_of(taken_, overlaps)) return false;
  draw_plate(painter_, box, text, colour);
  taken_.push_back(box);
  return true;
}

QSizeF plate_size(const QPainter& painter, const QString& text) {
  const QFontMetrics metrics = painter.fontMetrics();
  return {metrics.horizontalAdvance(text) + 6.0, metrics.height() + 1.0};
}

void draw_plate(QPainter& painter, const QRectF& box, const QString& text, const QColor& colour) {
  const QRect whole = box.toRect();
  painter.fillRect(whole, shade());
  painter.setPen(colour);
  painter.drawText(whole.left() + 3, whole.top() + painter.fontMetrics().ascent(), text);
}

}  // namespace voxwatch::ui
