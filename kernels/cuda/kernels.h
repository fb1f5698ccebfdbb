// The GPU's kernels. All memory is taken here, so that none is allocated in a step. Only the pool of leaves
// for drawing grows later, and the lanes when a larger or a binned picture first comes.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/common/carve_kernel.h"
#include "kernels/common/motion_kernel.h"

namespace voxwatch::cuda {

inline constexpr int kMaxThreadsPerBlock = 256;

struct LaunchOptions {
  int device = 0;
  int threads_per_block = 128;
  int blocks_per_sm = 8;
  int streams = 4;
  int batch_size = 1;
  bool use_graphs = true;
};

class Lanes;

// Since it was last asked for.
struct LaneUse {
  int frames = 0;
  int waited = 0;  // of those, for a lane
  int most_streams_busy = 0;
};

// Its kernels share `streams` lanes, each with room for one frame, so that one frame's upload overlaps
// another's kernels and no whole set of frames is ever on the device. Any thread.
class MotionDevice {
 public:
  explicit MotionDevice(const LaunchOptions& options);

  // One for each setup. They may outlive the device.
  std::vector<std::unique_ptr<MotionKernel>> make_kernels(std::span<const MotionSetup> setups) const;
  void set_streams(int streams) const;
  LaneUse take_use() const;

 private:
  LaunchOptions options_;
  std::shared_ptr<Lanes> lanes_;
};

std::unique_ptr<CarveKernel> make_carve_kernel(const LaunchOptions& options, const CarveCapacity& capacity);

}  // namespace voxwatch::cuda
