// Where the pixels and the voxels are worked on: a GPU or the CPU. Both give the same results, bit for bit.
// Any thread may call it, and what it makes may outlive it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/settings/settings.h"
#include "kernels/common/carve_kernel.h"
#include "kernels/common/host_memory.h"
#include "kernels/common/motion_kernel.h"

namespace voxwatch {

// Since it was last asked for.
struct StreamUse {
  double waited_share = 0;  // of the frames, for a stream
  int most_busy = 0;
};

class Backend {
 public:
  Backend() = default;
  virtual ~Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;

  // "cuda" or "cpu"
  virtual std::string name() const = 0;
  // The device, or the instruction set and threads; and why `auto` fell back, where it did.
  virtual std::string detail() const = 0;

  // Its number, for a GPU.
  virtual std::optional<int> gpu() const { return std::nullopt; }

  // For the buffers that frames are read into.
  virtual HostAllocator picture_allocator() const = 0;
  virtual std::vector<std::unique_ptr<MotionKernel>> motion_kernels(
      std::span<const MotionSetup> setups) const = 0;
  virtual std::unique_ptr<CarveKernel> carve_kernel(const CarveCapacity& capacity) const = 0;

  // How many frames may cross the device side by side, from now on.
  virtual void set_streams(int /*streams*/) const {}

  // These are nothing where there is no device.
  virtual std::optional<StreamUse> take_stream_use() const { return std::nullopt; }
  virtual std::optional<std::size_t> used_device_bytes() const { return std::nullopt; }
  virtual std::optional<double> measure_upload_bytes_per_s(std::size_t /*block_bytes*/) const {
    return std::nullopt;
  }
};

// While it lives, oneTBB has at most cpu.threads.num_threads; each camera's own two threads come on top.
// Throws InputError where CUDA is demanded and cannot be used.
std::unique_ptr<Backend> open_backend(const Settings& settings);

// cpu.threads.num_threads, with `auto` resolved.
int thread_count(const Settings& settings);

}  // namespace voxwatch
