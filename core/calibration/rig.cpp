#include "core/calibration/rig.h"

#include <algorithm>

#include "core/geometry/camera_axes.h"

namespace voxwatch::calibration {

std::vector<int> Rig::placed() const {
  std::vector<int> indices;
  for (int i = 0; i < std::ssize(cameras); ++i) {
    if (cameras[i].placed) indices.push_back(i);
  }
  return indices;
}

std::vector<Camera> Rig::models() const {
  std::vector<Camera> models;
  models.reserve(cameras.size());
  for (const RigCamera& camera : cameras) models.emplace_back(camera.lens, camera.pose);
  return models;
}

std::optional<Glimpse> Rig::glimpse(int camera, int trail, double time_s) const {
  const RigCamera& seer = cameras[camera];
  const Curve& curve = seer.footage->trails[trail];
  const double row_px = nearest_in_time(curve, seer.footage_time_s(time_s, 0)).y;
  return glimpse_of(curve, seer.footage_time_s(time_s, row_px),
                    std::max(reach_s, 2.6 * seer.footage->frame_s));
}

bool triangulate(const Rig& rig, std::span<const Camera> models, Sighting& sighting) {
  std::vector<Vec3> rays;
  for (const View& view : sighting.views) {
    const std::optional<Vec3> ray = models[view.camera].ray(view.glimpse.pixel);
    if (!ray) return false;
    rays.push_back(*ray);
  }
  // The second pass knows the distances, and so weighs pixels rather than metres.
  for (int pass = 0; pass < 2; ++pass) {
    Mat3 normal{};
    Vec3 right{};
    for (std::size_t i = 0; i < rays.size(); ++i) {
      const RigCamera& camera = rig.cameras[sighting.views[i].camera];
      const Vec3 ray = rays[i];
      const double distance = pass == 0 ? 1 : dot(sighting.position - camera.pose.position, ray);
      if (!(distance > 0)) return false;
      const double weight =
          pass == 0 ? 1 : std::pow(camera.lens.focal_px.x / (camera.noise_px * distance), 2);
      const Mat3 across = (Mat3::identity() + Mat3{{ray * -ray.x, ray * -ray.y, ray * -ray.z}}) * weight;
      normal = normal + across;
      right = right + across * camera.pose.position;
    }
    const auto& [a, b, c] = normal.rows;
    const double determinant = dot(a, cross(b, c));
    constexpr double kLeastSquaredParallax = 1e-5;
    if (!(determinant > (pass == 0 ? kLeastSquaredParallax : 0))) return false;
    sighting.position = Mat3{{cross(b, c), cross(c, a), cross(a, b)}} * right * (1 / determinant);
  }
  return std::ranges::all_of(sighting.views, [&](const View& view) {
    return models[view.camera].project(sighting.position).has_value();
  });
}

void refresh(const Rig& rig, std::vector<Sighting>& sightings) {
  const std::vector<Camera> models = rig.models();
  std::vector<Sighting> kept;
  for (Sighting& sighting : sightings) {
    std::vector<View> views;
    for (const View& view : sighting.views) {
      if (const auto glimpse = rig.glimpse(view.camera, view.trail, sighting.time_s)) {
        views.push_back({view.camera, view.trail, *glimpse});
      }
    }
    sighting.views = std::move(views);
    if (sighting.views.size() >= 2 && triangulate(rig, models, sighting)) kept.push_back(std::move(sighting));
  }
  sightings = std::move(kept);
}

std::vector<std::vector<double>> residuals_px(const Rig& rig, std::span<const Sighting> sightings) {
  const std::vector<Camera> models = rig.models();
  std::vector<std::vector<double>> residuals(models.size());
  const auto weight_of = [&](const View& view) { return std::pow(rig.cameras[view.camera].noise_px, -2); };
  std::vector<std::pair<const View*, Projection>> seen;
  for (const Sighting& sighting : sightings) {
    seen.clear();
    Mat3 normal{};
    for (const View& view : sighting.views) {
      const auto projection = models[view.camera].project_with_gradients(sighting.position);
      if (!projection) continue;
      seen.emplace_back(&view, *projection);
      for (const Vec3 row : {projection->x_gradient, projection->y_gradient})
        normal = normal + Mat3{{row * row.x, row * row.y, row * row.z}} * weight_of(view);
    }
    if (seen.size() < 2) continue;
    const Mat3 spread = inverse(normal);
    for (const auto& [view, projection] : seen) {
      const auto& [pixel, x, y, depth] = projection;
      const double absorbed = weight_of(*view) * (dot(x, spread * x) + dot(y, spread * y)) / 2;
      residuals[view->camera].push_back(norm(pixel - view->glimpse.pixel) /
                                        std::sqrt(absorbed < 0.999 ? 1 - absorbed : 0.001));
    }
  }
  return residuals;
}

std::vector<Curve> paths_of(std::span<const Sighting> sightings) {
  std::vector<Curve> paths;
  for (const Sighting& sighting : sightings) {
    if (sighting.path >= std::ssize(paths)) paths.resize(sighting.path + 1);
    paths[sighting.path].push_back({sighting.time_s, sighting.position});
  }
  return paths;
}

}  // namespace voxwatch::calibration
