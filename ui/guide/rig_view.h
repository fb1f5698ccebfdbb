// The cameras' frusta round the volume, without perspective. Drag to turn it, and turn the wheel to zoom. GUI
// thread.
#pragma once

#include <QWidget>
#include <memory>

#include "ui/guide/site_draft.h"

namespace voxwatch::ui {

class RigView : public QWidget {
 public:
  RigView();

  // `troubled` has, for each of the survey's cameras, whether its verdict is less than good.
  void set_rig(std::shared_ptr<const RigSurvey> rig, std::vector<bool> troubled);
  // By its index in the draft. Its view is drawn right through the volume.
  void choose(int camera);

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  QPointF turned(Vec3 world) const;
  QPointF point_of(Vec3 world) const { return origin_ + turned(world) * scale_; }
  void fit();
  void draw_ground(QPainter& painter) const;
  void draw_volume(QPainter& painter) const;
  void draw_frustum(QPainter& painter, const Camera& camera, double depth_m, QColor colour) const;

  std::shared_ptr<const RigSurvey> rig_;
  std::vector<bool> troubled_;
  Box bounds_;
  int chosen_ = -1;
  double yaw_ = 0.45, pitch_ = 0.5, zoom_ = 1;
  QPointF origin_, held_at_;
  double scale_ = 1;
};

}  // namespace voxwatch::ui
