#include "ui/feeds/feed_tile.h"

#include <algorithm>
#include <utility>

#include "ui/feeds/preview_image.h"
#include "ui/feeds/wall_layout.h"

namespace voxwatch::ui {
namespace {

constexpr double kAreaForALabelPx = 2500;
constexpr std::size_t kMostTrails = 20;

QColor with_alpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

// The longest wording that fits. Drops, where there are any, matter more than the rate.
QString figures_within(const FeedHealth& health, const QFontMetrics& metrics, int width_px) {
  const QString both = health.rate.isEmpty() ? health.drops : health.rate + " · " + health.drops;
  for (const QString& text : {both, health.dropping ? health.drops : health.rate}) {
    if (metrics.horizontalAdvance(text) <= width_px) return text;
  }
  return {};
}

}  // namespace

void FeedTile::paint(QPainter& painter, TrackRings& rings) {
  const FeedHealth health = feed_health(*run_, index_);
  paint_caption(painter, health);
  painter.setClipRect(place_);
  if (status().preview) {
    paint_picture(painter);
    // A picture that is out of date must not pass for a quiet sky.
    if (!health.fresh) painter.fillRect(place_, with_alpha(theme().well, 150));
  } else {
    paint_blank(painter);
    paint_trails(painter);
  }
  if (health.fresh) paint_blobs(painter);
  const QRectF state_plate = paint_state(painter, health);
  if (health.fresh) paint_tracks(painter, rings, state_plate);
  painter.setClipping(false);
}

QPointF FeedTile::on_wall(Vec2 pixel) const {
  return {place_.left() + (pixel.x + 0.5) * place_.width() / camera().size().width,
          place_.top() + (pixel.y + 0.5) * place_.height() / camera().size().height};
}

void FeedTile::paint_caption(QPainter& painter, const FeedHealth& health) const {
  constexpr int kDotPx = 12;
  const QRect line(place_.left() + kDotPx, place_.top() - kCaptionPx, place_.width() - kDotPx, kCaptionPx);
  const QFontMetrics metrics = painter.fontMetrics();
  const int name_px = std::min(metrics.horizontalAdvance(health.name), line.width() / 2) + 8;
  const QString figures = figures_within(health, metrics, line.width() - name_px);
  const int room_px = line.width() - (figures.isEmpty() ? 0 : metrics.horizontalAdvance(figures) + 6);

  painter.setPen(QPen(health.state_colour, 7, Qt::SolidLine, Qt::RoundCap));
  painter.drawPoint(QPointF(place_.left() + 4, line.center().y() + 1));
  painter.setPen(theme().text);
  painter.drawText(line, Qt::AlignVCenter | Qt::TextSingleLine,
                   metrics.elidedText(health.name, Qt::ElideMiddle, room_px));
  painter.setPen(health.dropping ? theme().warning : theme().muted);
  painter.drawText(line, Qt::AlignVCenter | Qt::AlignRight, figures);
}

void FeedTile::paint_picture(QPainter& painter) {
  if (preview_ != status().preview) {
    preview_ = status().preview;
    image_ = preview_image(*preview_);
  }
  // The preview lacks the few pixels at the right and the bottom that fill no whole bin.
  const Vec2 end{preview_->size.width * preview_->binning - 0.5,
                 preview_->size.height * preview_->binning - 0.5};
  painter.drawImage(QRectF(place_.topLeft(), on_wall(end)).toRect(), image_);
}

void FeedTile::paint_blank(QPainter& painter) const {
  painter.fillRect(place_, theme().well);
  const QColor rule = mixed(theme().well, theme().border, 0.6);
  for (const int third : {1, 2}) {
    painter.fillRect(place_.left() + place_.width() * third / 3, place_.top(), 1, place_.height(), rule);
    painter.fillRect(place_.left(), place_.top() + place_.height() * third / 3, place_.width(), 1, rule);
  }
  const QString note = "Detections only";
  if (status().motion && status().motion->sight == Sight::kPointsOnly &&
      plate_size(painter, note).width() + 8 < place_.width()) {
    painter.setPen(theme().muted);
    painter.drawText(place_.adjusted(6, 4, -6, -4), Qt::AlignTop | Qt::AlignRight, note);
  }
}

QRectF FeedTile::paint_state(QPainter& painter, const FeedHealth& health) const {
  // The caption's dot is enough to say that all is well, so any word on a picture asks for a look.
  if (health.state_colour == theme().healthy) return {};
  const QSizeF size = plate_size(painter, health.state);
  const QRectF plate(QPointF(place_.left() + 4, place_.bottom() - 3 - size.height()), size);
  draw_plate(painter, plate, health.state, health.state_colour);
  return plate;
}

void FeedTile::paint_blobs(QPainter& painter) const {
  if (!status().motion) return;
  QList<QRect> boxes;
  for (const Blob& blob : status().motion->blobs) {
    const QRectF box(on_wall({blob.min_px.x, blob.min_px.y}), on_wall({blob.max_px.x, blob.max_px.y}));
    boxes.push_back(box.adjusted(-2.5, -2.5, 1.5, 1.5).toRect());
  }
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setPen(QPen(theme().text, 0));
  painter.drawRects(boxes);
  painter.setRenderHint(QPainter::Antialiasing);
}

void FeedTile::paint_trails(QPainter& painter) const {
  const auto& tracks = run_->snapshot().fusion.tracks;
  if (tracks.size() > kMostTrails) return;
  for (const TrackPoint& track : tracks) {
    painter.setPen(QPen(with_alpha(track_colour(track.id), 170), 1));
    std::optional<Vec2> before;
    for (const TrailPoint& point : run_->trails().of(track.id)) {
      const auto pixel = camera().project(point.position);
      if (before && pixel) painter.drawLine(on_wall(*before), on_wall(*pixel));
      before = pixel;
    }
  }
}

void FeedTile::paint_tracks(QPainter& painter, TrackRings& rings, const QRectF& state_plate) const {
  const FusionResult& fusion = run_->snapshot().fusion;
  const double frame_lead_s = status().last_frame_time_s - fusion.time_s;
  std::vector<std::pair<std::uint32_t, QPointF>> seen;
  for (const TrackPoint& track : fusion.tracks) {
    const auto pixel = camera().project(track.position + track.velocity * frame_lead_s);
    if (!pixel || !camera().in_picture(*pixel)) continue;
    seen.emplace_back(track.id, on_wall(*pixel));
    rings.draw(track, seen.back().second);
  }
  if (static_cast<double>(seen.size()) * kAreaForALabelPx > place_.width() * place_.height()) return;
  Labels labels(painter, place_);
  labels.keep_clear(state_plate);
  for (const auto& [id, centre] : seen) labels.keep_clear(rings.area(centre));
  for (const auto& [id, centre] : seen)
    labels.draw(QString::number(id), track_colour(id), centre, rings.radius_px());
}

}  // namespace voxwatch::ui
