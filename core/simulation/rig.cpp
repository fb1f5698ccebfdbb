#include "core/simulation/rig.h"

#include <cmath>
#include <format>
#include <numbers>

#include "core/simulation/dice.h"

namespace voxwatch {
namespace {

SiteCamera ring_camera(const Ring& ring, Vec3 position) {
  const double focal_px = ring.size.width / 2.0 / std::tan(ring.field_of_view_deg * kFullTurn / 720);
  return {.fps = ring.fps,
          .size = ring.size,
          .focal_px = Vec2{focal_px, focal_px},
          .centre_px = Vec2{(ring.size.width - 1) / 2.0, (ring.size.height - 1) / 2.0},
          .distortion = ring.distortion,
          .position = position,
          .camera_from_world = pose_looking_at(position, ring.aim).camera_from_world,
          .clock = {.readout_s = ring.readout_s}};
}

std::vector<SiteCamera> ring_cameras(const Ring& ring, const Place& place) {
  const std::vector<double> sides = ring.pair_spacing_m > 0 ? std::vector{-0.5, 0.5} : std::vector{0.0};
  std::vector<SiteCamera> cameras;
  for (int station = 0; station < ring.stations; ++station) {
    const double angle = kFullTurn * station / ring.stations;
    const Vec3 centre{ring.radius_m * std::cos(angle), ring.radius_m * std::sin(angle), ring.height_m};
    const Vec3 along{-std::sin(angle), std::cos(angle), 0};
    for (const double side : sides) {
      const Vec3 position = centre + along * (side * ring.pair_spacing_m);
      if (norm(ring.aim - position) < 1e-6) {
        throw InputError(place, "scenario.ring.aim is where a camera stands; aim at a point in front of it");
      }
      cameras.push_back(ring_camera(ring, position));
      cameras.back().name = std::format("cam{}", cameras.size());
      cameras.back().place = place;
    }
  }
  return cameras;
}

// Turns the camera so that what was `miss_px` from its principal point comes to lie on it.
void turn(SiteCamera& camera, Vec2 miss_px) {
  const Camera before = camera.calibrated();
  const Vec2 focal_px = before.lens().focal_px;
  const Vec3 ahead = normalised(Vec3{miss_px.x / focal_px.x, miss_px.y / focal_px.y, 1});
  const Vec3 right = normalised(cross(Vec3{0, 1, 0}, ahead));
  camera.camera_from_world = Mat3{{right, cross(ahead, right), ahead}} * before.pose().camera_from_world;
}

}  // namespace

std::vector<SiteCamera> true_cameras(const Scenario& scenario) {
  std::vector<SiteCamera> cameras =
      scenario.cameras.empty() ? ring_cameras(scenario.ring, scenario.place) : scenario.cameras;
  double share = 0;
  for (SiteCamera& camera : cameras) {
    const double fps = camera.fps.value_or(Ring{}.fps);
    camera.fps = fps;
    camera.source.clear();
    camera.node.clear();
    camera.spare_nodes.clear();
    camera.images.clear();
    if (camera.moves()) throw InputError(camera.place, "a simulated camera stands still; remove its poses");
    camera.clock.offset_s += share * scenario.errors.clock_spread_frames / fps;
    // Steps of the golden ratio spread any number of cameras evenly, and keep neighbours apart.
    share = std::fmod(share + std::numbers::phi, 1);
  }
  return cameras;
}

std::vector<SiteCamera> believed_cameras(const Scenario& scenario) {
  std::vector<SiteCamera> cameras = true_cameras(scenario);
  if (scenario.errors.aim_px == 0) return cameras;
  Dice dice(scenario.seed, Purpose::kAim);
  std::vector<Vec2> misses(cameras.size());
  double mean_square = 0;
  for (Vec2& miss : misses) {
    miss = dice.normal_pair();
    mean_square += dot(miss, miss) / static_cast<double>(cameras.size());
  }
  // Scaled to the stated figure, so that no seed is an easy one.
  const double scale_px = scenario.errors.aim_px / std::sqrt(mean_square);
  for (std::size_t i = 0; i < cameras.size(); ++i) turn(cameras[i], misses[i] * scale_px);
  return cameras;
}

}  // namespace voxwatch
