#include "core/site/coverage.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace voxwatch {
namespace {

constexpr int kGridSteps = 16;
constexpr double kEndless = std::numeric_limits<double>::infinity();

// The part of a ray that lies on the inner side of some planes.
struct Stretch {
  Vec3 origin, direction;
  double near_m = 0;
  double far_m = kEndless;

  void clip(Vec3 on_plane, Vec3 inward) {
    const double height = dot(origin - on_plane, inward);
    const double climb = dot(direction, inward);
    if (climb > 0) near_m = std::max(near_m, -height / climb);
    if (climb < 0) far_m = std::min(far_m, -height / climb);
    if (climb == 0 && height < 0) far_m = 0;
  }
  bool empty() const { return near_m >= far_m; }
  Box bounds() const {
    const Vec3 first = origin + direction * near_m;
    const Vec3 last = origin + direction * far_m;
    return Box{first, first}.joined({last, last});
  }
};

// A camera's view, both as rays through a grid of its pixels and as the pyramid around them.
struct View {
  Vec3 position, axis;
  double focal_px = 0;
  std::vector<Vec3> rays;
  std::array<Vec3, 4> inward;

  Stretch inside(Stretch stretch) const {
    for (const Vec3& normal : inward) stretch.clip(position, normal);
    return stretch;
  }
};

View view_of(const Camera& camera) {
  const auto& [right, down, ahead] = camera.pose().camera_from_world.rows;
  View view{camera.pose().position, ahead, camera.lens().focal_px.x};
  Vec2 least{kEndless, kEndless};
  Vec2 most = least * -1;
  for (int row = 0; row <= kGridSteps; ++row) {
    for (int column = 0; column <= kGridSteps; ++column) {
      const auto ray = camera.ray({camera.size().width * (1.0 * column / kGridSteps) - 0.5,
                                   camera.size().height * (1.0 * row / kGridSteps) - 0.5});
      if (!ray) continue;
      view.rays.push_back(*ray);
      const Vec2 slope = Vec2{dot(*ray, right), dot(*ray, down)} * (1 / dot(*ray, ahead));
      least = {std::min(least.x, slope.x), std::min(least.y, slope.y)};
      most = {std::max(most.x, slope.x), std::max(most.y, slope.y)};
    }
  }
  if (view.rays.empty()) least = most = {};
  view.inward = {right - ahead * least.x, ahead * most.x - right, down - ahead * least.y,
                 ahead * most.y - down};
  return view;
}

double reach_m(const View& a, const View& b) {
  constexpr double kPastCrossing = 3;
  constexpr double kLeastDisparityPx = 50;
  const double angle = std::max(std::acos(std::clamp(dot(a.axis, b.axis), -1.0, 1.0)), 1e-9);
  const double baselines =
      std::min(kPastCrossing / angle, std::min(a.focal_px, b.focal_px) / kLeastDisparityPx);
  return norm(a.position - b.position) * std::max(baselines, kPastCrossing);
}

bool crosses(Stretch stretch, const Box& box) {
  for (const Vec3& axis : Mat3::identity().rows) {
    stretch.clip(box.min, axis);
    stretch.clip(box.max, axis * -1);
  }
  return !stretch.empty();
}

}  // namespace

std::optional<Box> shared_view(std::span<const Camera> cameras) {
  constexpr double kMarginShare = 0.02;  // for what falls between the grid's rays
  std::vector<View> views;
  for (const Camera& camera : cameras) views.push_back(view_of(camera));
  std::optional<Box> shared;
  for (const View& from : views) {
    for (const View& other : views) {
      const double far_m = reach_m(from, other);  // 0 for a camera and itself
      for (const Vec3& ray : from.rays) {
        const Stretch seen = other.inside({from.position, ray, 0, far_m});
        if (!seen.empty()) shared = shared ? shared->joined(seen.bounds()) : seen.bounds();
      }
    }
  }
  if (!shared) return std::nullopt;
  return shared->grown(kMarginShare * shared->longest_side());
}

bool sees_part_of(const Camera& camera, const Box& box) {
  const View view = view_of(camera);
  if (std::ranges::any_of(view.rays, [&](Vec3 ray) { return crosses({view.position, ray}, box); }))
    return true;
  // A small or thin box may lie between the rays, and then one of its edges is in view.
  for (const Vec3& axis : Mat3::identity().rows) {
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3 start{(corner & 1 ? box.max : box.min).x, (corner & 2 ? box.max : box.min).y,
                       (corner & 4 ? box.max : box.min).z};
      if (!view.inside({start, axis, 0, dot(box.max - start, axis)}).empty()) return true;
    }
  }
  return false;
}

}  // namespace voxwatch
