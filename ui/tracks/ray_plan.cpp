#include "ui/tracks/ray_plan.h"

#include <algorithm>

#include "core/geometry/box.h"
#include "ui/models/round_steps.h"
#include "ui/theme/markers.h"
#include "ui/tracks/evidence.h"

namespace voxwatch::ui {
namespace {

constexpr std::size_t kMostNames = 8;
constexpr double kOvershoot = 1.15;  // so that rays are seen to cross

void paint_scale(QPainter& painter, const QRect& area, double px_per_m) {
  const double length_m = round_step(area.width() / 8.0 / px_per_m);
  const int length_px = qRound(length_m * px_per_m);
  const QRect line = area.adjusted(5, 2, -5, -2);
  painter.setPen(theme().muted);
  painter.drawText(line, Qt::AlignTop | Qt::AlignLeft, "Rays, from above");
  painter.drawText(line.adjusted(length_px + 4, 0, 0, 0), Qt::AlignBottom | Qt::AlignLeft,
                   QString("%1 m").arg(length_m));
  painter.fillRect(line.left(), line.bottom() - 5, length_px, 2, theme().muted);
}

}  // namespace

void paint_ray_plan(QPainter& painter, const QRect& area, const Evidence& evidence) {
  const Vec3 target = evidence.track.position;
  Box bounds{target, target};
  for (const Testimony& each : evidence.cameras) bounds = bounds.joined({each.position, each.position});
  bounds = bounds.grown(0.01);
  const QRectF inside = area.adjusted(12, 22, -12, -22);
  const double px_per_m = std::min(inside.width() / bounds.size().x, inside.height() / bounds.size().y);
  const auto on_plan = [&](Vec3 world) {
    const Vec3 offset = world - bounds.centre();
    return inside.center() + QPointF(offset.x, -offset.y) * px_per_m;
  };

  painter.save();
  painter.setClipRect(area);
  painter.fillRect(area, theme().well);
  paint_scale(painter, area, px_per_m);
  painter.setPen(QPen(track_colour(evidence.track.id), 1));
  for (const Testimony& each : evidence.cameras) {
    if (!each.ray) continue;
    const Vec3 end = each.position + *each.ray * (kOvershoot * norm(target - each.position));
    painter.drawLine(on_plan(each.position), on_plan(end));
  }
  TrackRings rings(painter, 4);
  rings.draw(evidence.track, on_plan(target));

  Labels names(painter, area.adjusted(0, 15, 0, -15));
  names.keep_clear(rings.area(on_plan(target)));
  for (const Testimony& each : evidence.cameras) {
    painter.setPen(QPen(theme().camera, 1));
    painter.setBrush(each.ray ? theme().camera : theme().well);
    painter.drawEllipse(on_plan(each.position), 2.5, 2.5);
    names.keep_clear(rings.area(on_plan(each.position)).adjusted(2, 2, -2, -2));
  }
  if (evidence.cameras.size() <= kMostNames) {
    for (const Testimony& each : evidence.cameras)
      names.draw(each.camera, theme().muted, on_plan(each.position), 4);
  }
  painter.restore();
}

}  // namespace voxwatch::ui
