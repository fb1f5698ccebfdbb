#include "ui/zones/zone_plan.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <utility>

#include "core/site/zone_check.h"
#include "ui/models/round_steps.h"
#include "ui/theme/theme.h"
#include "ui/zones/zone_edits.h"

namespace voxwatch::ui {
namespace {

constexpr double kReachPx = 8;
constexpr double kMarginPx = 20;

QRectF ground_of(const Box& box) {
  return {QPointF(box.min.x, box.min.y), QPointF(box.max.x, box.max.y)};
}

}  // namespace

ZonePlan::ZonePlan() {
  setObjectName("zone_plan");
  setMinimumSize(160, 100);
  setMouseTracking(true);
  setFocusPolicy(Qt::ClickFocus);  // so that a click here finishes what is being typed
}

void ZonePlan::set_run(std::shared_ptr<const LiveRun> run) {
  run_ = std::move(run);
  frame_site();
}

void ZonePlan::set_zones(std::vector<Zone> zones, int chosen, int chosen_corner) {
  if (zones != zones_ || chosen != chosen_) drag_.reset();
  zones_ = std::move(zones);
  chosen_ = chosen;
  chosen_corner_ = chosen_corner;
  frame_site();
}

void ZonePlan::frame_site() {
  if (!run_) return;
  framed_ = ground_of(run_->description().volume);
  for (const Zone& zone : zones_) framed_ |= ground_of(bounds_of(zone));
  update();
}

double ZonePlan::px_per_m() const {
  return std::min((width() - 2 * kMarginPx) / framed_.width(), (height() - 2 * kMarginPx) / framed_.height());
}

QPointF ZonePlan::place_of(Vec2 ground) const {
  return QRectF(rect()).center() +
         QPointF(ground.x - framed_.center().x(), framed_.center().y() - ground.y) * px_per_m();
}

Vec2 ZonePlan::ground_at(QPointF place) const {
  const QPointF offset = (place - QRectF(rect()).center()) / px_per_m();
  return {framed_.center().x() + offset.x(), framed_.center().y() - offset.y()};
}

// The mouse gives no more than a pixel's precision, and the figures should not claim more.
Vec2 ZonePlan::rounded(Vec2 ground) const {
  return rounded_to(ground, round_step(0.5 / px_per_m()));
}

std::optional<std::size_t> ZonePlan::handle_at(QPointF place) const {
  if (chosen_ < 0) return std::nullopt;
  const Polygon handles = handles_of(zones_[chosen_]);
  const auto distance_px = [&](Vec2 handle) { return norm(handle - ground_at(place)) * px_per_m(); };
  const auto nearest = std::ranges::min_element(handles, {}, distance_px);
  if (distance_px(*nearest) > kReachPx) return std::nullopt;
  return nearest - handles.begin();
}

int ZonePlan::zone_at(QPointF place) const {
  const auto holds = [&](int zone) { return voxwatch::contains(zones_[zone].outline(), ground_at(place)); };
  if (chosen_ >= 0 && holds(chosen_)) return chosen_;
  int zone = static_cast<int>(zones_.size()) - 1;
  while (zone >= 0 && !holds(zone)) --zone;
  return zone;
}

void ZonePlan::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const auto handle = handle_at(event->position());
  const int zone = handle ? chosen_ : zone_at(event->position());
  if (zone < 0) return;
  Q_EMIT picked(zone, handle ? static_cast<int>(*handle) : chosen_corner_);
  drag_ = Drag{event->position(), handle};
}

void ZonePlan::mouseMoveEvent(QMouseEvent* event) {
  constexpr double kLeastDragPx = 3;  // a click must not nudge a zone
  const QPointF place = event->position();
  if (!drag_) {
    setCursor(handle_at(place) ? Qt::CrossCursor : zone_at(place) >= 0 ? Qt::SizeAllCursor : Qt::ArrowCursor);
    return;
  }
  if (!drag_->result && (place - drag_->from).manhattanLength() < kLeastDragPx) return;
  const Zone& zone = zones_[chosen_];
  drag_->result = drag_->handle ? with_handle_at(zone, *drag_->handle, rounded(ground_at(place)))
                                : moved_by(zone, rounded(ground_at(place) - ground_at(drag_->from)));
  update();
}

void ZonePlan::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  if (const auto drag = std::exchange(drag_, std::nullopt); drag && drag->result)
    Q_EMIT reshaped(*drag->result);
  update();
}

void ZonePlan::mouseDoubleClickEvent(QMouseEvent* event) {
  drag_.reset();
  if (chosen_ < 0 || zones_[chosen_].shape != ZoneShape::kPolygon) return;
  Zone zone = zones_[chosen_];
  if (const auto corner = handle_at(event->position())) {
    zone.corners.erase(zone.corners.begin() + static_cast<std::ptrdiff_t>(*corner));
  } else {
    zone = with_new_corner(zone, rounded(ground_at(event->position())));
  }
  Q_EMIT reshaped(zone);
}

void ZonePlan::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().well);
  if (!run_) return;
  draw_ground(painter);
  painter.setRenderHint(QPainter::Antialiasing);
  for (int i = 0; i < std::ssize(zones_); ++i) {
    if (i != chosen_) draw_zone(painter, zones_[i], false);
  }
  if (chosen_ >= 0) draw_zone(painter, drag_ && drag_->result ? *drag_->result : zones_[chosen_], true);
  for (const TrackPoint& track : run_->snapshot().fusion.tracks) {
    const QPoint place = place_of({track.position.x, track.position.y}).toPoint();
    painter.fillRect(place.x() - 2, place.y() - 2, 4, 4, track_colour(track.id));
  }
}

void ZonePlan::draw_ground(QPainter& painter) const {
  const double step_m = round_step(36 / px_per_m());
  const Vec2 low = ground_at(rect().bottomLeft());
  const Vec2 first{std::ceil(low.x / step_m) * step_m, std::ceil(low.y / step_m) * step_m};
  painter.setPen(mixed(theme().well, theme().grid, 0.5));
  for (int i = 0; i * step_m * px_per_m() < std::max(width(), height()); ++i) {
    const QPoint place = place_of(first + Vec2{step_m, step_m} * i).toPoint();
    painter.drawLine(place.x(), 0, place.x(), height());
    painter.drawLine(0, place.y(), width(), place.y());
  }
  const Box& volume = run_->description().volume;
  painter.setPen(theme().volume);
  painter.drawRect(QRectF(place_of({volume.min.x, volume.max.y}), place_of({volume.max.x, volume.min.y})));
  painter.setPen(theme().muted);
  const QRect inside = rect().adjusted(5, 2, -5, -2);
  painter.drawText(inside, Qt::AlignBottom | Qt::AlignLeft, QString("Grid %1 m").arg(step_m));
  painter.drawText(inside, Qt::AlignBottom | Qt::AlignRight, "x right, y up");
}

void ZonePlan::draw_zone(QPainter& painter, const Zone& zone, bool chosen) const {
  QPolygonF outline;
  for (const Vec2 corner : zone.outline()) outline.append(place_of(corner));
  QColor colour = chosen ? theme().accent : theme().muted;
  painter.setPen(colour);
  colour.setAlpha(45);
  painter.setBrush(colour);
  painter.drawPolygon(outline);
  const QRectF bounds = outline.boundingRect();
  painter.setPen(chosen ? theme().text : theme().muted);
  painter.drawText(
      bounds, Qt::AlignCenter,
      fontMetrics().elidedText(QString::fromStdString(zone.name), Qt::ElideRight, qRound(bounds.width())));
  if (!chosen) return;
  painter.setPen(theme().accent);
  for (int i = 0; const Vec2 handle : handles_of(zone)) {
    painter.setBrush(zone.shape == ZoneShape::kPolygon && i++ == chosen_corner_ ? theme().accent
                                                                                : theme().well);
    painter.drawEllipse(place_of(handle), 3.5, 3.5);
  }
}

}  // namespace voxwatch::ui
