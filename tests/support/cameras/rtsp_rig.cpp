#include "tests/support/cameras/rtsp_rig.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <sstream>

#include "core/simulation/simulated_camera.h"

namespace voxwatch::testing {
namespace {

constexpr int kLapFrames = 6 * kClipFps;
constexpr double kLapS = static_cast<double>(kLapFrames) / kClipFps;

// At 7 m/s, in which a frame's error of time would be a quarter of a metre.
Vec3 flyer_at(int flyer, double time_s) {
  constexpr double kRadiusM = 6.7;
  const double angle = 2 * std::numbers::pi * (time_s / kLapS + flyer / 3.0);
  return {14.0 * (flyer - 1) + kRadiusM * std::cos(angle), 9.0 * (flyer - 1) + kRadiusM * std::sin(angle),
          33.0 + 7 * flyer};
}

Scenario circling_flyers() {
  Scenario scenario{.duration_s = kLapS};
  scenario.ring.stations = RtspRig::kCameras;
  scenario.ring.size = {320, 240};
  scenario.flyers.count = 0;
  for (int flyer = 0; flyer < RtspRig::kFlyers; ++flyer) {
    Script& script = scenario.scripted.emplace_back();
    for (int frame = 0; frame <= kLapFrames; ++frame) {
      const double time_s = static_cast<double>(frame) / kClipFps;
      script.path.push_back({time_s, flyer_at(flyer, time_s)});
    }
  }
  return scenario;
}

}  // namespace

RtspRig::RtspRig()
    : simulation_(circling_flyers()),
      site_(simulation_.site()),
      began_(std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now())) {
  for (int i = 0; i < kCameras; ++i) {
    const SimulatedCamera camera(simulation_, i);
    CodedClip clip = encode_clip(ClipCodec::kH264, camera.format().size, kLapFrames,
                                 [&](int frame, const Picture& picture) { camera.render(frame, picture); });
    site_.cameras[i].source = servers_[i].address();
    publishers_.emplace_back(Publication{servers_[i].address(), std::move(clip), began_});
  }
}

int RtspRig::flyers_found(const FusionResult& step, const std::string& epoch) const {
  std::chrono::sys_time<std::chrono::milliseconds> zero;
  std::istringstream(epoch) >> std::chrono::parse("%FT%TZ", zero);
  const double time_s = std::chrono::duration<double>(zero - began_).count() + step.time_s;
  int found = 0;
  for (int flyer = 0; flyer < kFlyers; ++flyer) {
    const Vec3 truth = flyer_at(flyer, time_s);
    const auto near = [&](const TrackPoint& track) { return norm(track.position - truth) <= 1; };
    if (std::ranges::any_of(step.tracks, near)) ++found;
  }
  return found;
}

}  // namespace voxwatch::testing
