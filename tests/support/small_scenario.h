// A scene that lasts longer than any test, and is small enough to be tracked live on a busy machine.
#pragma once

namespace voxwatch::testing {

inline constexpr const char* kSmallScenario = R"(version: 1
scenario:
  seed: 1
  duration_s: 600
  volume: {min: [-40, -40, 20], max: [40, 40, 60]}
  ring: {stations: 3, radius_m: 100, height_m: 2, aim: [0, 0, 40], size: [320, 180], field_of_view_deg: 65, fps: 30}
  picture: {bits: 8, brightness: 150, noise: 3}
  flyers: {count: 3, region: {min: [-30, -30, 28], max: [30, 30, 52]}, speed_mps: [8, 10], sigma_px: 1.3, contrast: 90}
)";

}  // namespace voxwatch::testing
