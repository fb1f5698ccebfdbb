#include "tests/fuzz/small_rig.h"

#include "core/tracking/fusion.h"
#include "tests/fuzz/checked_backend.h"

namespace voxwatch::fuzz {
namespace {

void add_blob(Vec2 pixel, MotionPacket& packet) {
  const Vec2f centre{static_cast<float>(pixel.x), static_cast<float>(pixel.y)};
  packet.blobs.push_back({centre, centre, centre, 1, 40, 10});
}

}  // namespace

const Site& small_site() {
  static const Site site = [] {
    Site made;
    made.volume = Box{{-4, -4, 6}, {4, 4, 14}};
    for (const Vec3 position : {Vec3{20, 0, 0}, Vec3{-10, 17, 0}, Vec3{-10, -17, 0}}) {
      SiteCamera& camera = made.cameras.emplace_back();
      camera.name = "cam" + std::to_string(made.cameras.size());
      camera.set_intrinsics({{321, 241}, {400, 400}, {160, 120}});
      camera.position = position;
      camera.camera_from_world = pose_looking_at(position, {0, 0, 10}).camera_from_world;
    }
    return made;
  }();
  return site;
}

Step small_step(int number, int specks) {
  Step step{number};
  const double time_s = number / Settings{}.system.target_fps;
  for (const SiteCamera& camera : small_site().cameras) {
    MotionPacket packet{.camera = static_cast<int>(step.packets.size()), .source_time_s = time_s};
    for (int i = 0; i < specks; ++i) add_blob({10.0 + 7 * i, 2.0 + i}, packet);
    add_blob(camera.calibrated().project({3 * time_s - 1, 0.5, 10}).value(), packet);
    for (const Blob& blob : packet.blobs) {
      const auto x = static_cast<std::uint16_t>(blob.centre_px.x);
      packet.runs.push_back({static_cast<std::uint16_t>(blob.centre_px.y), x, x,
                             static_cast<std::uint32_t>(packet.runs.size())});
    }
    step.packets.push_back(std::make_shared<MotionPacket>(std::move(packet)));
  }
  return step;
}

void try_step(const Step& step) {
  Fusion(small_site(), *small_site().volume, {}, *checked_backend()).advance(step, true);
}

void try_tracking(const Site& site, const Settings& settings) {
  const auto backend = checked_backend();
  Fusion fusion(site, watched_volume(site), settings, *backend);
  for (const int points : {1, 40}) {
    Step step{points};
    for (const SiteCamera& camera : site.cameras) {
      MotionPacket packet{.camera = static_cast<int>(step.packets.size()), .sight = Sight::kPointsOnly};
      for (int i = 0; i < points; ++i)
        add_blob(Vec2{1.0 * camera.size->width, 1.0 * camera.size->height} * (0.5 + i / 100.0), packet);
      step.packets.push_back(std::make_shared<MotionPacket>(std::move(packet)));
    }
    fusion.advance(step, true);
  }
}

}  // namespace voxwatch::fuzz
