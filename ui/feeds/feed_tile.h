// Paints one camera: its caption, its picture, and the overlays. It serves the wall and the enlarged feed.
// GUI thread.
#pragma once

#include <QRect>
#include <memory>
#include <optional>
#include <vector>

#include "ui/feeds/feed_health.h"
#include "ui/feeds/picture_map.h"
#include "ui/feeds/preview_image.h"
#include "ui/models/live_run.h"
#include "ui/theme/markers.h"

namespace voxwatch::ui {

class Workspace;

class FeedTile {
 public:
  // All three must outlive the tile.
  FeedTile(const LiveRun& run, const Workspace& workspace, const FeedLook& look, std::size_t camera)
      : run_(&run), workspace_(&workspace), look_(&look), index_(camera) {}

  // The picture's; the caption stands above it.
  const QRect& place() const { return place_; }
  void show_whole(const QRect& place);
  // With the engine's crop over the preview, where there is one.
  void show_part(const QRect& place, const PictureMap& map);

  void paint(QPainter& painter, TrackRings& rings);

  // These two go by the last painting, which is what the user sees.
  std::optional<std::uint32_t> track_at(QPointF point) const;
  const Shading& shading() const { return shading_; }

  // Where it is at the time of the newest frame; nothing outside the picture.
  std::optional<Vec2> pixel_of(const TrackPoint& track) const;

 private:
  struct Mark {
    std::uint32_t id;
    QPointF centre;
  };

  const Camera& camera() const { return run_->cameras()[index_]; }
  const CameraStatus& status() const { return run_->snapshot().cameras[index_]; }

  void paint_caption(QPainter& painter, const FeedHealth& health) const;
  void paint_picture(QPainter& painter);
  void paint_pixels(QPainter& painter, const Preview& preview, const QImage& image) const;
  void paint_blank(QPainter& painter) const;
  QRectF paint_state(QPainter& painter, const FeedHealth& health) const;
  void paint_trails(QPainter& painter) const;
  void paint_tracks(QPainter& painter, TrackRings& rings, const QRectF& state_plate);

  const LiveRun* run_;
  const Workspace* workspace_;
  const FeedLook* look_;
  std::size_t index_;
  QRect place_;
  PictureMap map_;
  bool with_crop_ = false;
  Shading shading_;
  PreviewImage preview_, crop_;
  std::vector<Mark> marks_;
};

}  // namespace voxwatch::ui
