// All that fusion has learnt by some step: enough for another Fusion of the same site, settings and release
// to go on with the same results. A plain value.
#pragma once

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/compute/motion_packet.h"

namespace voxwatch {

struct Checkpoint {
  std::string state;                                        // in this build's own layout
  std::vector<std::shared_ptr<const MotionPacket>> frames;  // those that the witnesses still hold
};

// It is of another layout, or of other cameras or settings.
class UnfitCheckpoint : public std::runtime_error {
 public:
  UnfitCheckpoint() : std::runtime_error("the checkpoint does not fit this tracker") {}
};

}  // namespace voxwatch
