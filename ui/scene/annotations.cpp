#include "ui/scene/annotations.h"

#include <optional>
#include <utility>
#include <vector>

#include "ui/scene/step_shapes.h"
#include "ui/theme/markers.h"

namespace voxwatch::ui {
namespace {

constexpr int kMarginPx = 14;
constexpr std::size_t kCrowd = 50;  // tracks

std::optional<QPointF> in_view(const Viewpoint& viewpoint, const QRect& view, Vec3 world) {
  const auto pixel = viewpoint.project(world);
  if (!pixel || !QRectF(view).contains(pixel->x, pixel->y)) return std::nullopt;
  return QPointF(pixel->x, pixel->y);
}

// The world's axes and the grid's scale, at the bottom left.
QRectF paint_scale(QPainter& painter, const QRect& view, const Viewpoint& viewpoint, double grid_step_m) {
  constexpr double kArmPx = 20;
  const QPointF hub(kMarginPx + 28, view.bottom() - kMarginPx - 26);
  const Mat3 axes = viewpoint.pose().camera_from_world.transposed();
  painter.setPen(theme().muted);
  for (int axis = 0; axis < 3; ++axis) {
    const QPointF direction(axes.rows[axis].x, axes.rows[axis].y);
    const QPointF tip = hub + direction * kArmPx;
    painter.drawLine(hub, tip);
    painter.drawText(QRectF(tip + direction * 8 - QPointF(8, 9), QSizeF(16, 16)), Qt::AlignCenter,
                     QChar("xyz"[axis]));
  }
  const QString scale = QString("Grid %1 m").arg(grid_step_m);
  const QRectF plate(QPointF(hub.x() + 40, view.bottom() - kMarginPx - 14), plate_size(painter, scale));
  draw_plate(painter, plate, scale, theme().muted);
  return plate | QRectF(hub - QPointF(34, 34), hub + QPointF(34, 34));
}

// At the bottom right.
QRectF paint_voxel_legend(QPainter& painter, const QRect& view, int cameras) {
  constexpr int kRampPx = 72;
  const QString before = "Voxels seen by 2";
  const QString after = QString("%1 cameras").arg(cameras);
  const QSizeF after_size = plate_size(painter, after);
  const QRectF end(QPointF(view.right() - kMarginPx - after_size.width(), view.bottom() - kMarginPx - 14),
                   after_size);
  const QRectF ramp(end.left() - kRampPx - 3, end.center().y() - 4, kRampPx, 7);
  const QSizeF before_size = plate_size(painter, before);
  const QRectF start(QPointF(ramp.left() - 3 - before_size.width(), end.top()), before_size);

  QLinearGradient gradient(ramp.topLeft(), ramp.topRight());
  gradient.setStops({{0, voxel_colour(2, cameras)}, {1, voxel_colour(cameras, cameras)}});
  painter.fillRect(ramp, gradient);
  draw_plate(painter, start, before, theme().muted);
  draw_plate(painter, end, after, theme().muted);
  return start | end;
}

// What the view lacks must not pass for empty air.
QRectF paint_warning(QPainter& painter, const FusionResult& step) {
  if (!step.cells_overflowed && !step.tracks_overflowed) return {};
  const QString text = step.tracks_overflowed ? "Too many objects: some have no track"
                                              : "Too much motion to carve: objects may be missed";
  const QRectF plate(QPointF(kMarginPx, kMarginPx), plate_size(painter, text));
  draw_plate(painter, plate, text, theme().warning);
  return plate;
}

void paint_camera_names(QPainter& painter, Labels& labels, const QRect& view, const LiveRun& run,
                        const Viewpoint& viewpoint) {
  for (std::size_t i = 0; i < run.cameras().size(); ++i) {
    const auto point = in_view(viewpoint, view, run.cameras()[i].pose().position);
    if (!point) continue;
    const QColor colour =
        run.snapshot().cameras[i].state == CameraState::kFaulted ? theme().fault : theme().camera;
    painter.setPen(QPen(colour, 6, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(*point);
    const QString name = QString::fromStdString(run.description().site->cameras[i].name);
    labels.draw_below(painter.fontMetrics().elidedText(name, Qt::ElideMiddle, 160), colour, *point, 6);
  }
}

void paint_tracks(QPainter& painter, Labels& labels, const QRect& view, const FusionResult& step,
                  const Viewpoint& viewpoint) {
  std::vector<std::pair<const TrackPoint*, QPointF>> shown;
  for (const TrackPoint& track : step.tracks) {
    if (const auto point = in_view(viewpoint, view, track.position)) shown.emplace_back(&track, *point);
  }
  TrackRings rings(painter, shown.size() > kCrowd ? 4.5 : 8);
  for (const auto& [track, point] : shown) {
    rings.draw(*track, point);
    // Only a track with room around it is named; the others are, once the view comes closer.
    labels.keep_clear(rings.area(point));
  }
  for (const auto& [track, point] : shown) {
    labels.draw(QString::number(track->id), track_colour(track->id), point, rings.radius_px());
  }
}

}  // namespace

void paint_annotations(QPainter& painter, const QRect& view, const LiveRun& run, const Viewpoint& viewpoint,
                       double grid_step_m) {
  painter.setRenderHint(QPainter::Antialiasing);
  QFont small = painter.font();
  small.setPixelSize(12);
  painter.setFont(small);

  Labels labels(painter, view);
  labels.keep_clear(paint_scale(painter, view, viewpoint, grid_step_m));
  labels.keep_clear(paint_voxel_legend(painter, view, static_cast<int>(run.cameras().size())));
  labels.keep_clear(paint_warning(painter, run.snapshot().fusion));
  paint_camera_names(painter, labels, view, run, viewpoint);
  paint_tracks(painter, labels, view, run.snapshot().fusion, viewpoint);
}

}  // namespace voxwatch::ui
