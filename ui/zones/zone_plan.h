// The site from above, with y up: the volume, the tracks, and the zones to drag about. It changes no zone
// itself, and tells of a drag once, at its end. GUI thread.
#pragma once

#include <QWidget>
#include <memory>
#include <optional>
#include <vector>

#include "ui/models/live_run.h"

namespace voxwatch::ui {

class ZonePlan : public QWidget {
  Q_OBJECT

 public:
  ZonePlan();

  void set_run(std::shared_ptr<const LiveRun> run);
  // `chosen` is -1 for none.
  void set_zones(std::vector<Zone> zones, int chosen, int chosen_corner);

  QPointF place_of(Vec2 ground) const;

 Q_SIGNALS:
  void picked(int zone, int corner);
  // Of the chosen zone.
  void reshaped(const voxwatch::Zone& zone);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  struct Drag {
    QPointF from;
    std::optional<std::size_t> handle;  // nothing where the whole zone moves
    std::optional<Zone> result;         // nothing until the mouse has moved
  };

  void frame_site();
  double px_per_m() const;
  Vec2 ground_at(QPointF place) const;
  Vec2 rounded(Vec2 ground) const;
  std::optional<std::size_t> handle_at(QPointF place) const;
  int zone_at(QPointF place) const;
  void draw_ground(QPainter& painter) const;
  void draw_zone(QPainter& painter, const Zone& zone, bool chosen) const;

  std::shared_ptr<const LiveRun> run_;
  std::vector<Zone> zones_;
  int chosen_ = -1;
  int chosen_corner_ = 0;
  QRectF framed_{0, 0, 1, 1};  // in metres
  std::optional<Drag> drag_;
};

}  // namespace voxwatch::ui
