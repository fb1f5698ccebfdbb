// A solve in progress: cameras in a frame and on a clock of its own, and the points that they saw together.
// Plain values that point to footage, which must outlive them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/calibration/footage.h"
#include "core/geometry/camera.h"

namespace voxwatch::calibration {

enum class LensTrust : std::uint8_t { kGuessed, kFocalGiven, kGiven, kKept };

struct RigCamera {
  const Footage* footage = nullptr;
  LensTrust trust = LensTrust::kGuessed;
  Intrinsics expected_lens;
  CameraClock expected_clock;
  std::optional<Pose> expected_pose;
  Mat3 axes = Mat3::identity();  // the part of its `camera_from_world` that is no rotation, which stays

  bool placed = false;
  Intrinsics lens;
  Pose pose;
  CameraClock clock;    // from the footage's time to the rig's
  double noise_px = 1;  // its median residual

  double footage_time_s(double time_s, double row_px) const {
    return (time_s - clock.offset_s - clock.readout_s * row_px / lens.size.height) / clock.rate;
  }
};

struct Rig {
  std::vector<RigCamera> cameras;
  int anchor = 0;      // the camera whose pose and clock stay as they are
  double reach_s = 0;  // trails are smoothed over the same time in all cameras, so that they are bent alike

  std::vector<int> placed() const;
  // One for each camera, placed or not.
  std::vector<Camera> models() const;
  // What the camera's trail shows at a time of the rig's.
  std::optional<Glimpse> glimpse(int camera, int trail, double time_s) const;
};

struct View {
  int camera = 0, trail = 0;
  Glimpse glimpse;
};

// One object at one instant, in two or more cameras.
struct Sighting {
  double time_s = 0;
  Vec3 position;
  std::vector<View> views;
  int path = 0;
  double weight = 1;  // less while it hovers, as its errors then repeat
};

// Moves the sighting to where its rays meet. False where that is not in front of every camera.
bool triangulate(const Rig& rig, std::span<const Camera> models, Sighting& sighting);

// Takes the views afresh from their trails, after the clocks have changed, and drops what no longer holds.
void refresh(const Rig& rig, std::vector<Sighting>& sightings);

// For each camera, its misses, enlarged by as much as fitting the points has shrunk them.
std::vector<std::vector<double>> residuals_px(const Rig& rig, std::span<const Sighting> sightings);

// Indexed by Sighting::path.
std::vector<Curve> paths_of(std::span<const Sighting> sightings);

}  // namespace voxwatch::calibration
