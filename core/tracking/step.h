// Steps fall at system.target_fps in site time. Each takes every frame since the last, once.
#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/compute/motion_packet.h"

namespace voxwatch {

// A frame stamped this little after a step still belongs to it: containers round their times.
inline constexpr double kStepGrace = 0.02;  // of a step

// The number of the step that takes a frame whose middle row was exposed then.
inline std::int64_t step_for(double site_time_s, double steps_per_s) {
  return static_cast<std::int64_t>(std::ceil(site_time_s * steps_per_s - kStepGrace));
}

struct Step {
  std::int64_t number = 0;  // its site time, in steps
  // Each camera's are in the order of time. A camera may have none, or several.
  std::vector<std::shared_ptr<const MotionPacket>> packets;
};

}  // namespace voxwatch
