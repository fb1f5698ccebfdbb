#include "core/geometry/camera.h"

#include <algorithm>
#include <cmath>

namespace voxwatch {
namespace {

constexpr double kWidestRadius = 12;  // 85 degrees off the axis
constexpr double kPictureMargin = 1.1;

struct Jacobian {
  Vec2 x, y;  // the gradients of a pixel's x and y over the plane z = 1
};

Jacobian jacobian(const Lens<double>& lens, Vec2 p) {
  const double factor = lens.radial_factor(dot(p, p));
  const double slope = 2 * lens.radial_slope(dot(p, p));
  const double mixed = slope * p.x * p.y + 2 * lens.p1 * p.x + 2 * lens.p2 * p.y;
  return {Vec2{factor + slope * p.x * p.x + 2 * lens.p1 * p.y + 6 * lens.p2 * p.x, mixed} * lens.focal_px.x,
          Vec2{mixed, factor + slope * p.y * p.y + 6 * lens.p1 * p.y + 2 * lens.p2 * p.x} * lens.focal_px.y};
}

// Walks outward until the picture's corners are passed or the polynomial stops growing.
double usable_radius(const Lens<double>& lens, PictureSize size) {
  constexpr double kLeastGrowth = 0.05;
  const Vec2 corner{std::max(lens.centre_px.x + 1, size.width - lens.centre_px.x) / lens.focal_px.x,
                    std::max(lens.centre_px.y + 1, size.height - lens.centre_px.y) / lens.focal_px.y};
  const double reach = kPictureMargin * norm(corner);
  const double stride = std::min(reach, 1.0) / 1000;
  double radius = stride;
  while (radius < kWidestRadius) {
    const double s = radius * radius;
    const double growth = lens.radial_factor(s) + 2 * s * lens.radial_slope(s);
    if (growth < kLeastGrowth || radius * lens.radial_factor(s) > reach) break;
    radius += stride * std::max(1.0, radius / reach);
  }
  return radius;
}

// Bisection cannot land on the far side of a fold, as Newton's method can.
Vec2 undistort_radially(const Lens<double>& lens, Vec2 pixel) {
  const Vec2 distorted{(pixel.x - lens.centre_px.x) / lens.focal_px.x,
                       (pixel.y - lens.centre_px.y) / lens.focal_px.y};
  const double wanted = norm(distorted);
  if (wanted == 0) return distorted;
  double low = 0;
  double high = lens.max_radius;
  for (int i = 0; i < 12; ++i) {
    const double middle = (low + high) / 2;
    (middle * lens.radial_factor(middle * middle) < wanted ? low : high) = middle;
  }
  return distorted * (low / wanted);
}

std::optional<Vec2> on_plane(const Lens<double>& lens, Vec3 local) {
  if (!(local.z > 0)) return std::nullopt;
  const Vec2 p = Vec2{local.x, local.y} * (1 / local.z);
  if (!(dot(p, p) <= lens.max_radius * lens.max_radius)) return std::nullopt;
  return p;
}

}  // namespace

Pose pose_looking_at(Vec3 position, Vec3 target) {
  const Vec3 ahead = normalised(target - position);
  const Vec3 level = cross(ahead, Vec3{0, 0, 1});
  const Vec3 right = norm(level) > 1e-9 ? normalised(level) : Vec3{1, 0, 0};
  return {position, {{right, cross(ahead, right), ahead}}};
}

Camera::Camera(const Intrinsics& intrinsics, const Pose& pose)
    : size_(intrinsics.size),
      lens_{.focal_px = intrinsics.focal_px,
            .centre_px = intrinsics.centre_px,
            .k1 = intrinsics.distortion[0],
            .k2 = intrinsics.distortion[1],
            .p1 = intrinsics.distortion[2],
            .p2 = intrinsics.distortion[3],
            .k3 = intrinsics.distortion[4]},
      pose_(pose) {
  lens_.max_radius = usable_radius(lens_, size_);
}

std::optional<Vec2> Camera::project(Vec3 world) const {
  const auto p = on_plane(lens_, pose_.camera_from_world * (world - pose_.position));
  if (!p) return std::nullopt;
  return lens_.pixel(*p);
}

std::optional<Projection> Camera::project_with_gradients(Vec3 world) const {
  const Vec3 local = pose_.camera_from_world * (world - pose_.position);
  const auto p = on_plane(lens_, local);
  if (!p) return std::nullopt;
  const auto& axes = pose_.camera_from_world.rows;
  const Vec3 x_gradient = (axes[0] - axes[2] * p->x) * (1 / local.z);
  const Vec3 y_gradient = (axes[1] - axes[2] * p->y) * (1 / local.z);
  const Jacobian j = jacobian(lens_, *p);
  return Projection{lens_.pixel(*p), x_gradient * j.x.x + y_gradient * j.x.y,
                    x_gradient * j.y.x + y_gradient * j.y.y, local.z};
}

std::optional<Vec3> Camera::ray(Vec2 pixel) const {
  Vec2 p = undistort_radially(lens_, pixel);
  for (int i = 0; i < 20 && norm(p) <= lens_.max_radius; ++i) {
    const Vec2 miss = pixel - lens_.pixel(p);
    if (norm(miss) < 1e-7) return normalised(pose_.camera_from_world.transposed() * Vec3{p.x, p.y, 1});
    const Jacobian j = jacobian(lens_, p);
    p = p + Vec2{j.y.y * miss.x - j.x.y * miss.y, j.x.x * miss.y - j.y.x * miss.x} *
                (1 / (j.x.x * j.y.y - j.x.y * j.y.x));
  }
  return std::nullopt;
}

bool Camera::in_picture(Vec2 pixel, double margin_px) const {
  const double inset = margin_px - 0.5;
  return pixel.x >= inset && pixel.y >= inset && pixel.x <= size_.width - 1 - inset &&
         pixel.y <= size_.height - 1 - inset;
}

bool Camera::sees(Vec3 world) const {
  const auto pixel = project(world);
  return pixel && in_picture(*pixel);
}

}  // namespace voxwatch
