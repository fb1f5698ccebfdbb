#include "ui/feeds/feed_tile.h"

#include <QLineF>
#include <algorithm>

#include "ui/feeds/feed_overlays.h"
#include "ui/feeds/wall_layout.h"
#include "ui/models/workspace.h"

namespace voxwatch::ui {
namespace {

constexpr double kAreaForALabelPx = 1800;
constexpr int kLeastLabelledWidthPx = 90;
constexpr std::size_t kMostTrails = 20;
constexpr double kPickReachPx = 12;
constexpr double kChosenMarginPx = 4;

// The longest wording that fits. Drops, where there are any, matter most.
QString figures_within(const FeedHealth& health, const QFontMetrics& metrics, int width_px) {
  const QString drops = health.ever_dropped ? health.drops : QString();
  const QString short_age = health.age.chopped(health.age.isEmpty() ? 0 : QString(" old").size());
  for (QStringList parts :
       {QStringList{health.rate, health.drops, health.age}, QStringList{health.rate, health.drops, short_age},
        QStringList{health.rate, drops, short_age}, QStringList{health.rate, drops},
        QStringList{health.dropping ? health.drops : health.rate}}) {
    parts.removeAll(QString());
    QString text = parts.join(" · ");
    if (metrics.horizontalAdvance(text) <= width_px) return text;
  }
  return {};
}

void paint_chosen_ring(QPainter& painter, std::uint32_t id, QPointF centre, double radius_px) {
  for (const QPen& pen : {QPen(with_alpha(theme().well, 215), 4.6), QPen(track_colour(id), 2.2)}) {
    painter.setPen(pen);
    painter.drawEllipse(centre, radius_px, radius_px);
  }
}

}  // namespace

void FeedTile::show_whole(const QRect& place) {
  const PictureSize size = camera().size();
  place_ = place;
  map_ = {
      place.topLeft(),
      {static_cast<double>(place.width()) / size.width, static_cast<double>(place.height()) / size.height}};
  with_crop_ = false;
}

void FeedTile::show_part(const QRect& place, const PictureMap& map) {
  place_ = place;
  map_ = map;
  with_crop_ = true;
}

void FeedTile::paint(QPainter& painter, TrackRings& rings) {
  const FeedHealth health = feed_health(*run_, index_);
  marks_.clear();
  paint_caption(painter, health);
  painter.setClipRect(place_);
  if (status().preview) {
    paint_picture(painter);
    // A picture that is out of date must not pass for a quiet sky.
    if (!health.fresh) painter.fillRect(place_, with_alpha(theme().well, 150));
  } else {
    paint_blank(painter);
    if (look_->tracks) paint_trails(painter);
  }
  if (look_->masks) paint_masks(painter, workspace_->site()->cameras[index_].masks, map_);
  const bool current =
      health.fresh || (status().state == CameraState::kEnded &&
                       run_->snapshot().fusion.time_s - status().last_frame_time_s <= kSameMomentS);
  if (current && status().motion) {
    if (look_->motion) paint_motion(painter, *status().motion, map_);
    if (look_->blobs) paint_blobs(painter, *status().motion, map_);
  }
  const QRectF state_plate = paint_state(painter, health);
  if (current && look_->tracks) paint_tracks(painter, rings, state_plate);
  painter.setClipping(false);
}

std::optional<std::uint32_t> FeedTile::track_at(QPointF point) const {
  const auto distance = [&](const Mark& mark) { return QLineF(mark.centre, point).length(); };
  const auto nearest = std::ranges::min_element(marks_, {}, distance);
  if (nearest == marks_.end() || distance(*nearest) > kPickReachPx) return std::nullopt;
  return nearest->id;
}

std::optional<Vec2> FeedTile::pixel_of(const TrackPoint& track) const {
  const double frame_lead_s = status().last_frame_time_s - run_->snapshot().fusion.time_s;
  const auto pixel = camera().project(track.position + track.velocity * frame_lead_s);
  return pixel && camera().in_picture(*pixel) ? pixel : std::nullopt;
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
  const auto& preview = status().preview;
  // The crop takes the whole picture's window, so that panning does not change what a colour means.
  shading_ = shading_of(*preview, look_->thermal);
  paint_pixels(painter, *preview, preview_.of(preview, shading_));
  const auto& crop = status().close_ups.region;
  if (with_crop_ && crop) paint_pixels(painter, *crop, crop_.of(crop, shading_));
}

void FeedTile::paint_pixels(QPainter& painter, const Preview& preview, const QImage& image) const {
  QRectF area = map_.area_of(preview.left, preview.top, preview.size.width * preview.binning,
                             preview.size.height * preview.binning);
  // From 1:1 up, the camera's own pixels stay as they are: on the screen's grid, and never blended.
  const QTransform to_screen = painter.deviceTransform();
  const bool own_pixels = preview.binning == 1 && map_.scale.x * to_screen.m11() > 0.999;
  area.moveTopLeft(to_screen.inverted().map(QPointF(to_screen.map(area.topLeft()).toPoint())));
  painter.setRenderHint(QPainter::Antialiasing, false);
  painter.setRenderHint(QPainter::SmoothPixmapTransform, !own_pixels);
  painter.drawImage(area, image);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
}

void FeedTile::paint_blank(QPainter& painter) const {
  painter.fillRect(place_, theme().well);
  const QColor rule = mixed(theme().well, theme().border, 0.6);
  const QRect whole = map_.area_of(0, 0, camera().size().width, camera().size().height).toRect();
  for (const int third : {1, 2}) {
    painter.fillRect(whole.left() + whole.width() * third / 3, place_.top(), 1, place_.height(), rule);
    painter.fillRect(place_.left(), whole.top() + whole.height() * third / 3, place_.width(), 1, rule);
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
  if (health.state_colour == theme().warning || health.state_colour == theme().fault) {
    painter.setPen(QPen(health.state_colour, 2));
    painter.drawRect(place_.adjusted(1, 1, -1, -1));
  }
  const QString dated = health.state + " · " + health.age;
  const bool with_age =
      !health.fresh && !health.age.isEmpty() && plate_size(painter, dated).width() + 8 < place_.width();
  const QString text = with_age ? dated : health.state;
  const QSizeF size = plate_size(painter, text);
  const QRectF plate(QPointF(place_.left() + 4, place_.bottom() - 3 - size.height()), size);
  draw_plate(painter, plate, text, health.state_colour);
  return plate;
}

void FeedTile::paint_trails(QPainter& painter) const {
  const auto& tracks = run_->snapshot().fusion.tracks;
  if (tracks.size() > kMostTrails) return;
  for (const TrackPoint& track : tracks) {
    painter.setPen(QPen(with_alpha(track_colour(track.id), 170), 1));
    std::optional<Vec2> before;
    for (const TrailPoint& point : run_->trails().of(track.id)) {
      const auto pixel = camera().project(point.position);
      if (before && pixel) painter.drawLine(map_.point_of(*before), map_.point_of(*pixel));
      before = pixel;
    }
  }
}

void FeedTile::paint_tracks(QPainter& painter, TrackRings& rings, const QRectF& state_plate) {
  for (const TrackPoint& track : run_->snapshot().fusion.tracks) {
    const auto pixel = pixel_of(track);
    if (!pixel || !QRectF(place_).contains(map_.point_of(*pixel))) continue;
    marks_.push_back({track.id, map_.point_of(*pixel)});
    rings.draw(track, marks_.back().centre);
  }
  Labels labels(painter, place_);
  labels.keep_clear(state_plate);
  // The chosen one has its id even in a crowd.
  const auto chosen = std::ranges::find(marks_, workspace_->chosen_track().value_or(0), &Mark::id);
  if (chosen != marks_.end()) {
    const double radius_px = rings.radius_px() + kChosenMarginPx;
    paint_chosen_ring(painter, chosen->id, chosen->centre, radius_px);
    if (place_.width() >= kLeastLabelledWidthPx)
      labels.draw(QString::number(chosen->id), track_colour(chosen->id), chosen->centre, radius_px + 1);
  }
  if (static_cast<double>(marks_.size()) * kAreaForALabelPx > place_.width() * place_.height()) return;
  for (const Mark& mark : marks_) labels.keep_clear(rings.area(mark.centre));
  for (const auto& [id, centre] : marks_) {
    if (id != workspace_->chosen_track())
      labels.draw(QString::number(id), track_colour(id), centre, rings.radius_px());
  }
}

}  // namespace voxwatch::ui
