// Finds the world's frame and clock for a solved rig, from whatever was surveyed. With nothing, the cameras
// are taken to be level, and the scale gives what moved a typical speed. Deterministic; any thread.
#pragma once

#include "core/calibration/placement.h"
#include "core/calibration/survey.h"

namespace voxwatch::calibration {

// From the rig's frame and clock to the world's.
struct WorldFrame {
  double scale = 1;
  Mat3 rotation = Mat3::identity();
  Vec3 shift;
  std::optional<CameraClock> clock;  // only from a reference log
  ScaleReport report;
  bool surveyed = false;  // its origin and heading are the survey's or the site's

  Vec3 point(Vec3 in_rig) const { return rotation * in_rig * scale + shift; }
  Pose pose(const Pose& in_rig) const {
    return {point(in_rig.position), in_rig.camera_from_world * rotation.transposed()};
  }
};

// Whether so many can fix a frame.
inline bool suffice(std::size_t positions, std::size_t landmarks) {
  return 3 * positions + 2 * landmarks >= 6;
}

// Nothing where a reference log matches no path. Where nothing was surveyed, the site's own poses serve.
std::optional<WorldFrame> find_world_frame(const Solution& solution, const Survey& survey, const Site& site,
                                           double typical_speed_mps, std::vector<std::string>& warnings);

}  // namespace voxwatch::calibration
