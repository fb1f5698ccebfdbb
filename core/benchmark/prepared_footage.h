// A simulation's frames, drawn ahead of time so that drawing is no part of what is timed.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/capture/frame_source.h"
#include "core/simulation/simulation.h"

namespace voxwatch {

// Gets the share that is done, on the caller's thread. It gives up by throwing.
using ProgressReport = std::function<void(double share)>;

class PreparedFootage {
 public:
  // Throws InputError where the frames would not fit in the free memory.
  PreparedFootage(const Simulation& simulation, const HostAllocator& allocate, const ProgressReport& report);

  std::size_t set_bytes() const;
  std::size_t largest_frame_bytes() const;

  // One for each camera. They hand out the prepared pixels themselves, and keep them alive.
  std::vector<std::unique_ptr<FrameSource>> sources() const;

 private:
  struct Reel;
  class ReelSource;
  std::vector<std::shared_ptr<const Reel>> reels_;
};

}  // namespace voxwatch
