#include "ui/guide/rig_view.h"

#include <QMouseEvent>
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "ui/models/corner_rays.h"
#include "ui/models/round_steps.h"
#include "ui/theme/markers.h"

namespace voxwatch::ui {
RigView::RigView() {
  setObjectName("rig_view");
  setMinimumSize(320, 200);
  setCursor(Qt::OpenHandCursor);
}

void RigView::set_rig(std::shared_ptr<const RigSurvey> rig, std::vector<bool> troubled) {
  rig_ = std::move(rig);
  troubled_ = std::move(troubled);
  std::optional<Box> bounds = rig_->volume;
  for (const Camera& camera : rig_->cameras) {
    const Box own{camera.pose().position, camera.pose().position};
    bounds = bounds.value_or(own).joined(own);
  }
  bounds_ = bounds.value_or(Box{});
  if (bounds_.longest_side() < 1e-6) bounds_ = bounds_.grown(1);
  update();
}

void RigView::choose(int camera) {
  chosen_ = camera;
  update();
}

QPointF RigView::turned(Vec3 world) const {
  const Vec3 p = world - bounds_.centre();
  const double away = p.y * std::cos(yaw_) - p.x * std::sin(yaw_);
  return {p.x * std::cos(yaw_) + p.y * std::sin(yaw_), -p.z * std::cos(pitch_) - away * std::sin(pitch_)};
}

void RigView::fit() {
  constexpr double kMarginPx = 20;
  QPolygonF corners;
  for (int corner = 0; corner < 8; ++corner) corners.append(turned(bounds_.corner(corner)));
  const QSizeF size = corners.boundingRect().size().expandedTo(QSizeF(0.3, 0.3) * bounds_.longest_side());
  scale_ =
      zoom_ * std::min((width() - 2 * kMarginPx) / size.width(), (height() - 2 * kMarginPx) / size.height());
  origin_ = QRectF(rect()).center();
}

void RigView::draw_ground(QPainter& painter) const {
  const double step_m = round_step(bounds_.longest_side() / 14);
  const auto line = [&](double metres) { return static_cast<std::int64_t>(std::floor(metres / step_m)); };
  const auto at = [&](std::int64_t x, std::int64_t y) {
    return point_of({x * step_m, y * step_m, bounds_.min.z});
  };
  const auto left = line(bounds_.min.x), right = line(bounds_.max.x) + 1;
  const auto near = line(bounds_.min.y), far = line(bounds_.max.y) + 1;
  painter.setPen(mixed(theme().well, theme().grid, 0.7));
  for (auto x = left; x <= right; ++x) painter.drawLine(at(x, near), at(x, far));
  for (auto y = near; y <= far; ++y) painter.drawLine(at(left, y), at(right, y));

  constexpr double kAxisPx = 24;
  const QPointF root(40, height() - 34);
  painter.setPen(theme().muted);
  for (int axis = 0; axis < 3; ++axis) {
    const QPointF along = turned(bounds_.centre() + Mat3::identity().rows[axis]);
    painter.drawLine(root, root + along * kAxisPx);
    painter.drawText(QRectF(root + along * (kAxisPx + 9) - QPointF(10, 10), QSizeF(20, 20)), Qt::AlignCenter,
                     QString(QChar("xyz"[axis])));
  }
  painter.drawText(rect().adjusted(0, 0, -10, -8), Qt::AlignRight | Qt::AlignBottom,
                   "Grid " + QString::number(step_m) + " m · drag to turn");
}

void RigView::draw_volume(QPainter& painter) const {
  if (!rig_->volume) return;
  painter.setPen(QPen(theme().volume, 1.4));
  for (int corner = 0; corner < 8; ++corner) {
    for (const int bit : {1, 2, 4}) {
      if ((corner & bit) == 0)
        painter.drawLine(point_of(rig_->volume->corner(corner)),
                         point_of(rig_->volume->corner(corner | bit)));
    }
  }
}

void RigView::draw_frustum(QPainter& painter, const Camera& camera, double depth_m, QColor colour) const {
  const QPointF apex = point_of(camera.pose().position);
  QPolygonF face;
  for (const Vec3 ray : corner_rays(camera)) face.append(point_of(camera.pose().position + ray * depth_m));
  painter.setPen(QPen(colour, 1.2));
  for (const QPointF corner : face) painter.drawLine(apex, corner);
  colour.setAlpha(colour.alpha() / 6);
  painter.setBrush(colour);
  painter.drawPolygon(face);
  painter.setBrush(Qt::NoBrush);
}

void RigView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().well);
  if (!rig_) return;
  painter.setRenderHint(QPainter::Antialiasing);
  fit();
  draw_ground(painter);
  draw_volume(painter);
  const auto colour_of = [&](std::size_t i) {
    return troubled_[i] ? theme().warning : rig_->indices[i] == chosen_ ? theme().accent : theme().camera;
  };
  for (std::size_t i = 0; i < rig_->cameras.size(); ++i) {
    const Camera& camera = rig_->cameras[i];
    const Vec3 position = camera.pose().position;
    if (rig_->indices[i] == chosen_) {
      QColor faint = theme().accent;
      faint.setAlpha(110);
      draw_frustum(painter, camera, 1.3 * norm(rig_->volume.value_or(bounds_).centre() - position), faint);
    }
    painter.setPen(QPen(theme().muted, 1, Qt::DotLine));
    painter.drawLine(point_of(position), point_of({position.x, position.y, bounds_.min.z}));
    draw_frustum(painter, camera, bounds_.longest_side() / 7, colour_of(i));
    painter.setPen(QPen(colour_of(i), 7, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(point_of(position));
  }
  Labels labels(painter, rect());
  for (std::size_t i = 0; i < rig_->cameras.size(); ++i)
    labels.draw_below(rig_->names[static_cast<qsizetype>(i)], colour_of(i),
                      point_of(rig_->cameras[i].pose().position), 7);
}

void RigView::mousePressEvent(QMouseEvent* event) {
  held_at_ = event->position();
}

void RigView::mouseMoveEvent(QMouseEvent* event) {
  constexpr double kRadiansPerPx = 0.008, kStraightDown = std::numbers::pi / 2;
  const QPointF turn = (event->position() - std::exchange(held_at_, event->position())) * kRadiansPerPx;
  yaw_ -= turn.x();
  pitch_ = std::clamp(pitch_ + turn.y(), -kStraightDown, kStraightDown);
  update();
}

void RigView::wheelEvent(QWheelEvent* event) {
  zoom_ = std::clamp(zoom_ * std::exp2(event->angleDelta().y() / 480.0), 0.5, 16.0);
  update();
}

}  // namespace voxwatch::ui
