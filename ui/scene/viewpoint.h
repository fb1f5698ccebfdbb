// From where the 3D view looks at the world. It orbits a target, with z always up. Plain arithmetic.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/camera.h"

namespace voxwatch::ui {

class Viewpoint {
 public:
  static constexpr double kVerticalAngleDeg = 30;

  void set_size(Vec2 size_px) { size_px_ = size_px; }
  // Shows all the points, as large as they fit, from the usual direction.
  void frame(std::span<const Vec3> points);

  // Each follows the mouse.
  void orbit(Vec2 drag_px);
  void pan(Vec2 drag_px);
  void zoom(double notches, Vec2 towards_px);

  const Pose& pose() const { return pose_; }
  Vec3 target() const { return target_; }
  double distance_m() const { return distance_m_; }
  double near_m() const { return distance_m_ / 100; }
  double far_m() const { return 2 * distance_m_ + 10 * span_m_; }

  // From the view's top left corner, perhaps far outside it. Nothing for a point that is behind the eye.
  std::optional<Vec2> project(Vec3 world) const;
  double pixels_per_m(Vec3 world) const;

 private:
  double focal_px() const;
  void place_eye();
  void fit_once(std::span<const Vec3> points);

  Vec2 size_px_{1, 1};
  Vec3 target_;
  double azimuth_rad_ = 0;
  double elevation_rad_ = 0;
  double distance_m_ = 1;
  double span_m_ = 1;  // of what was framed; it bounds the zoom
  Pose pose_ = pose_looking_at({1, 0, 0}, {});
};

}  // namespace voxwatch::ui
