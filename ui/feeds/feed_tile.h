// Paints one camera: its caption, its picture, and its blobs and the tracks over that. GUI thread.
#pragma once

#include <QImage>
#include <QRect>
#include <memory>

#include "ui/feeds/feed_health.h"
#include "ui/models/live_run.h"
#include "ui/theme/markers.h"

namespace voxwatch::ui {

class FeedTile {
 public:
  // The run must outlive the tile.
  FeedTile(const LiveRun& run, std::size_t camera) : run_(&run), index_(camera) {}

  // The picture's; the caption stands above it.
  const QRect& place() const { return place_; }
  void set_place(const QRect& place) { place_ = place; }

  void paint(QPainter& painter, TrackRings& rings);

 private:
  const Camera& camera() const { return run_->cameras()[index_]; }
  const CameraStatus& status() const { return run_->snapshot().cameras[index_]; }
  QPointF on_wall(Vec2 pixel) const;

  void paint_caption(QPainter& painter, const FeedHealth& health) const;
  void paint_picture(QPainter& painter);
  void paint_blank(QPainter& painter) const;
  QRectF paint_state(QPainter& painter, const FeedHealth& health) const;
  void paint_blobs(QPainter& painter) const;
  void paint_trails(QPainter& painter) const;
  void paint_tracks(QPainter& painter, TrackRings& rings, const QRectF& state_plate) const;

  const LiveRun* run_;
  std::size_t index_;
  QRect place_;
  std::shared_ptr<const Preview> preview_;  // what `image_` was made from
  QImage image_;
};

}  // namespace voxwatch::ui
