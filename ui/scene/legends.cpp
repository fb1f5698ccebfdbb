#include "ui/scene/legends.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "ui/models/round_steps.h"
#include "ui/scene/voxel_shapes.h"
#include "ui/theme/markers.h"

namespace voxwatch::ui {
namespace {

constexpr double kCompassPx = 76;
constexpr double kLineHeightPx = 18;

double lowest_line(const QRect& view) {
  return view.bottom() - kViewMarginPx - kLineHeightPx;
}

QString metres(double length_m) {
  return QString("%1 m").arg(length_m);
}

}  // namespace

QRectF paint_compass(QPainter& painter, const QRect& view, const Viewpoint& viewpoint) {
  constexpr double kArmPx = 22;
  const QRectF area(kViewMarginPx, view.bottom() - kViewMarginPx - kCompassPx, kCompassPx, kCompassPx);
  const Mat3 axes = viewpoint.pose().camera_from_world.transposed();
  std::vector<QPointF> tips;
  for (const auto& [axis, name] : {std::pair(1, "N"), {2, "Up"}, {0, "E"}}) {
    const Vec2 on_screen{axes.rows[axis].x, axes.rows[axis].y};
    if (norm(on_screen) < 0.15) continue;  // it points at the eye, or away
    const QPointF along = QPointF(on_screen.x, on_screen.y) / norm(on_screen);
    const QPointF tip = area.center() + along * kArmPx * std::max(norm(on_screen), 0.6);
    if (std::ranges::any_of(tips, [&](QPointF other) { return QLineF(tip, other).length() < 10; })) continue;
    tips.push_back(tip);
    const bool north = axis == 1;
    painter.setPen(QPen(north ? theme().text : theme().muted, north ? 1.6 : 1));
    painter.drawLine(area.center(), tip);
    if (north) {
      const QPointF across(-along.y(), along.x());
      for (const double side : {-3.5, 3.5}) painter.drawLine(tip, tip - along * 6 + across * side);
    }
    painter.drawText(QRectF(tip + along * 9 - QPointF(12, 9), QSizeF(24, 18)), Qt::AlignCenter, name);
  }
  return area;
}

QRectF paint_scale(QPainter& painter, const QRect& view, const Viewpoint& viewpoint, double grid_step_m) {
  const QPointF start(kViewMarginPx + kCompassPx + 6, lowest_line(view));
  QString text = "Grid " + metres(grid_step_m);
  double bar_px = 0;
  if (viewpoint.parallel()) {
    const double pixels_per_m = viewpoint.pixels_per_m(viewpoint.target());
    const double bar_m = round_step(36 / pixels_per_m);
    text = metres(bar_m);
    bar_px = bar_m * pixels_per_m;
    painter.fillRect(QRectF(start + QPointF(0, 7), QSizeF(bar_px, 3)), theme().muted);
  }
  const QRectF plate(start + QPointF(bar_px + 2, 0), plate_size(painter, text));
  draw_plate(painter, plate, text, theme().muted);
  return plate.adjusted(-bar_px, 0, 0, 0);
}

QRectF paint_heights(QPainter& painter, const QRect& view, const Viewpoint& viewpoint) {
  constexpr double kClearPx = 50;  // of the buttons above and the legend below
  const double pixels_per_m = viewpoint.pixels_per_m(viewpoint.target());
  const double step_m = round_step(45 / pixels_per_m);
  const double reach_m = (view.height() / 2.0 - kClearPx) / pixels_per_m;
  const double middle_m = viewpoint.target().z;
  QRectF area;
  for (auto i = std::lround(std::ceil((middle_m - reach_m) / step_m)); i * step_m < middle_m + reach_m; ++i) {
    const double y = view.height() / 2.0 - (i * step_m - middle_m) * pixels_per_m;
    const QString text = metres(i * step_m);
    const QSizeF size = plate_size(painter, text);
    const QRectF plate(QPointF(view.right() - kViewMarginPx - size.width(), y - size.height() / 2), size);
    draw_plate(painter, plate, text, theme().muted);
    painter.fillRect(QRectF(plate.right() + 1, y, kViewMarginPx, 1), theme().muted);
    area |= plate;
  }
  return area;
}

QRectF paint_voxel_legend(QPainter& painter, const QRect& view, int cameras) {
  const bool narrow = view.width() < 520;
  const int ramp_px = narrow ? 36 : 72;
  const QString before = narrow ? "2" : "Voxels seen by 2";
  const QString after = QString("%1 cameras").arg(cameras);
  const QSizeF after_size = plate_size(painter, after);
  const QRectF end(QPointF(view.right() - kViewMarginPx - after_size.width(), lowest_line(view)), after_size);
  const QRectF ramp(end.left() - ramp_px - 3, end.center().y() - 4, ramp_px, 7);
  const QSizeF before_size = plate_size(painter, before);
  const QRectF start(QPointF(ramp.left() - 3 - before_size.width(), end.top()), before_size);

  QLinearGradient gradient(ramp.topLeft(), ramp.topRight());
  gradient.setStops({{0, voxel_colour(2, cameras)}, {1, voxel_colour(cameras, cameras)}});
  painter.fillRect(ramp, gradient);
  draw_plate(painter, start, before, theme().muted);
  draw_plate(painter, end, after, theme().muted);
  return start | end;
}

}  // namespace voxwatch::ui
