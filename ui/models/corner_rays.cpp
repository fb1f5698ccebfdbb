#include "ui/models/corner_rays.h"

namespace voxwatch::ui {
namespace {

// A real lens may give no ray for its very corners; then the nearest pixel that has one stands in.
Vec3 corner_ray(const Camera& camera, Vec2 corner_px) {
  const Vec2 centre = camera.lens().centre_px;
  for (int percent = 100; percent > 0; percent -= 2) {
    if (const auto ray = camera.ray(centre + (corner_px - centre) * (percent / 100.0))) return *ray;
  }
  return camera.pose().camera_from_world.rows[2];
}

}  // namespace

std::array<Vec3, 4> corner_rays(const Camera& camera) {
  const double right = camera.size().width - 1;
  const double bottom = camera.size().height - 1;
  return {corner_ray(camera, {0, 0}), corner_ray(camera, {right, 0}), corner_ray(camera, {right, bottom}),
          corner_ray(camera, {0, bottom})};
}

}  // namespace voxwatch::ui
