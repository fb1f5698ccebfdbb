#include "tests/core/calibration/field.h"

#include <format>

#include "core/simulation/dice.h"
#include "core/site/site_file.h"

namespace voxwatch::testing {

Field::Field(int count, int seed_of_all) : seed(seed_of_all) {
  Dice dice(seed, Purpose::kAim);
  for (int i = 0; i < count; ++i) {
    const double angle = kFullTurn * (i + dice.uniform(0, 0.4)) / (count + 1), radius = dice.uniform(55, 75);
    const double focal_px = dice.uniform(1200, 1800);
    FieldCamera& camera = cameras.emplace_back();
    camera.lens = {{1920, 1080}, {focal_px, focal_px}, {959.5, 539.5}, {-0.08, 0.02, 0, 0, 0}};
    camera.pose = pose_looking_at({radius * std::cos(angle), radius * std::sin(angle), dice.uniform(1, 3)},
                                  {dice.uniform(-6, 6), dice.uniform(-6, 6), 22});
    if (i > 0) camera.clock = {dice.uniform(-300, 0), 1 + dice.uniform(-2e-4, 2e-4)};
    camera.clock.readout_s = dice.uniform(0.005, 0.018);
    camera.fps = std::array{30.0, 25.0, 50.0}[i % 3];
  }
}

Vec3 Field::flyer(int index, double time_s) const {
  Dice dice(seed, Purpose::kFlight, index);
  const auto wave = [&](double size_m) {
    double sum = 0;
    for (const double pace : {0.2, 0.37, 0.7}) {
      const double phase = dice.uniform(0, kFullTurn);
      sum += size_m * 0.2 / (pace + 0.1) * std::sin(pace * dice.uniform(0.8, 1.2) * time_s + phase);
    }
    return sum;
  };
  const Vec3 away{wave(20), wave(20), wave(9)};
  return Vec3{0, 0, 22} + (straight ? Vec3{1, 0.4, 0.2} * away.x : away);
}

std::vector<calibration::FramePoints> Field::detections(int index) const {
  const FieldCamera& camera = cameras[index];
  const Camera model(camera.lens, camera.pose);
  Dice dice(seed, Purpose::kDetection, index);
  std::vector<calibration::FramePoints> frames;
  for (int frame = 0; frame < duration_s * camera.fps; ++frame) {
    const double source_s = frame / camera.fps - camera.clock.offset_s + 0.37 * index;
    const double frame_s = camera.clock.frame_time_s(source_s);
    if (frame_s > camera.blind_from_s && frame_s < camera.blind_until_s) continue;
    std::vector<Vec2>& points = frames.emplace_back(source_s).points;
    for (int mover = 0; mover < flyers + own_movers; ++mover) {
      std::optional<Vec2> pixel = Vec2{0, 540};
      for (int pass = 0; pass < 2 && pixel; ++pass) {
        const double time_s = camera.clock.site_time_s(source_s, pixel->y / 1080) +
                              (camera.slip_s ? camera.slip_s(frame_s) : 0);
        pixel = model.project(flyer(mover < flyers ? mover : mover + 100 * (index + 1), time_s));
      }
      if (pixel && model.in_picture(*pixel) && dice.uniform(0, 1) > 0.03)
        points.push_back(*pixel + dice.normal_pair() * noise_px);
    }
    for (int stray = 0; stray < strays; ++stray)
      points.push_back({dice.uniform(0, 1919), dice.uniform(0, 1079)});
    for (Vec2& point : points) point.x = camera.mirrored ? 1919 - point.x : point.x;
  }
  return frames;
}

Site Field::site() const {
  Site made;
  for (const FieldCamera& camera : cameras) {
    SiteCamera& given = made.cameras.emplace_back(std::format("cam{}", made.cameras.size()));
    given.size = camera.lens.size;
    if (!lenses_known) continue;
    given.set_intrinsics(camera.lens);
    given.focal_px = camera.lens.focal_px * 1.01;
  }
  return made;
}

calibration::Report Field::calibrate(const calibration::Survey& survey,
                                     const std::optional<Site>& given) const {
  std::vector<calibration::Footage> footage;
  footage.reserve(cameras.size());
  for (int i = 0; i < std::ssize(cameras); ++i)
    footage.push_back(calibration::follow(detections(i), cameras[i].lens.size));
  return calibration::calibrate_from_motion(given.value_or(site()), footage, {survey},
                                            [](double, const std::string&) {});
}

std::filesystem::path Field::write(const ScratchFolder& folder) const {
  Site written = site();
  for (int i = 0; i < std::ssize(cameras); ++i) {
    std::string table = "time,x,y\n";
    for (const auto& [time_s, points] : detections(i)) {
      for (const Vec2 point : points)
        table += std::format("{:.5f},{:.2f},{:.2f}\n", time_s, point.x, point.y);
    }
    written.cameras[i].source = folder.write(std::format("cam{}.csv", i), table);
  }
  write_site(written, folder / "site.yaml");
  return folder / "site.yaml";
}

calibration::Survey Field::positions() const {
  calibration::Survey survey;
  for (int i = 0; i < std::ssize(cameras); ++i) survey.positions.push_back({i, cameras[i].pose.position});
  return survey;
}

}  // namespace voxwatch::testing
