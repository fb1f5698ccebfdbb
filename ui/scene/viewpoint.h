// From where the 3D view looks at the world: round a target with z up, or through a camera. Plain arithmetic.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/geometry/camera.h"

namespace voxwatch::ui {

// From above with north up, and from the south, there is no perspective: lengths can be read off.
enum class Direction : std::uint8_t { kOblique, kAbove, kSouth };

class Viewpoint {
 public:
  void set_size(Vec2 size_px) { size_px_ = size_px; }
  // Shows all the points, as large as they fit.
  void frame(std::span<const Vec3> points, Direction direction = Direction::kOblique);
  // Stands at the pose, wide enough to show the rays. Only frame() may move it from there.
  void look_through(const Pose& pose, std::span<const Vec3> rays);
  void centre_on(Vec3 target);
  void set_distance_m(double distance_m);

  // Each follows the mouse.
  void orbit(Vec2 drag_px);
  void pan(Vec2 drag_px);
  void zoom(double notches, Vec2 towards_px);

  Vec2 size_px() const { return size_px_; }
  const Pose& pose() const { return pose_; }
  Vec3 target() const { return target_; }
  double distance_m() const { return distance_m_; }
  double near_m() const { return distance_m_ / 100; }
  double far_m() const { return 2 * distance_m_ + 10 * span_m_; }
  bool parallel() const { return parallel_; }
  double vertical_angle_deg() const { return vertical_angle_deg_; }
  double focal_px() const;

  // From the view's top left corner, perhaps far outside it. Nothing for a point that is behind the eye.
  std::optional<Vec2> project(Vec3 world) const;
  double pixels_per_m(Vec3 world) const;

 private:
  static constexpr double kUsualAngleDeg = 30;

  void place_eye();
  void fit_once(std::span<const Vec3> points);

  Vec2 size_px_{1, 1};
  Vec3 target_;
  double azimuth_rad_ = 0;
  double elevation_rad_ = 0;
  double distance_m_ = 1;  // with no perspective, that from which the target's plane would look the same
  double span_m_ = 1;      // of what was framed; it bounds the zoom
  double vertical_angle_deg_ = kUsualAngleDeg;
  bool parallel_ = false;
  Pose pose_ = pose_looking_at({1, 0, 0}, {});
};

}  // namespace voxwatch::ui
