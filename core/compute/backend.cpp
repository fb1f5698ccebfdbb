#include "core/compute/backend.h"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <format>
#include <utility>

#include "core/files/input_error.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/pixel_loops.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/kernels.h"

namespace voxwatch {
namespace {

// Sharing out a small frame costs more than it saves, and takes cores from the decoders.
class OnOneThread final : public MotionKernel {
 public:
  explicit OnOneThread(std::unique_ptr<MotionKernel> kernel) : kernel_(std::move(kernel)) {}

  void set_masked(std::span<const TileBits> tiles) override { kernel_->set_masked(tiles); }
  MotionModel save_model() override { return kernel_->save_model(); }
  void load_model(const MotionModel& model) override { kernel_->load_model(model); }
  bool run(PictureView frame, const MotionRule& rule, const MotionOrders& orders, MotionFindings& found,
           std::uint16_t* preview) override {
    return alone_.execute([&] { return kernel_->run(frame, rule, orders, found, preview); });
  }

 private:
  std::unique_ptr<MotionKernel> kernel_;
  tbb::task_arena alone_{1};
};

std::unique_ptr<MotionKernel> make_cpu_motion(const MotionSetup& setup) {
  constexpr std::size_t kWorthSharingBytes = 1'500'000;
  auto kernel = cpu::make_motion_kernel(setup);
  if (setup.format.bytes() >= kWorthSharingBytes) return kernel;
  return std::make_unique<OnOneThread>(std::move(kernel));
}

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Settings& settings, std::string reason)
      : threads_(thread_count(settings)), reason_(std::move(reason)) {}

  std::string name() const override { return "cpu"; }
  std::string detail() const override {
    return std::format("{}, {} thread{}{}", cpu::instruction_set(), threads_, threads_ == 1 ? "" : "s",
                       reason_.empty() ? "" : "; no CUDA: " + reason_);
  }
  HostAllocator picture_allocator() const override { return allocate_pageable; }

  std::vector<std::unique_ptr<MotionKernel>> motion_kernels(
      std::span<const MotionSetup> setups) const override {
    std::vector<std::unique_ptr<MotionKernel>> kernels(setups.size());
    std::ranges::transform(setups, kernels.begin(), make_cpu_motion);
    return kernels;
  }
  std::unique_ptr<CarveKernel> carve_kernel(const CarveCapacity& capacity) const override {
    return cpu::make_carve_kernel(capacity);
  }

 private:
  int threads_;
  std::string reason_;
  tbb::global_control limit_{tbb::global_control::max_allowed_parallelism,
                             static_cast<std::size_t>(threads_)};
};

class CudaBackend final : public Backend {
 public:
  CudaBackend(const Settings& settings, std::string device_name)
      : options_{settings.gpu.device_id,   settings.gpu.threads_per_block, settings.gpu.blocks_per_sm,
                 settings.gpu.num_streams, settings.gpu.batch_size,        settings.gpu.use_graphs},
        motion_(options_),
        use_pinned_(settings.gpu.use_pinned),
        device_name_(std::move(device_name)),
        limit_(tbb::global_control::max_allowed_parallelism, thread_count(settings)) {}

  std::string name() const override { return "cuda"; }
  std::string detail() const override { return device_name_; }
  std::optional<int> gpu() const override { return options_.device; }
  HostAllocator picture_allocator() const override {
    if (!use_pinned_) return allocate_pageable;
    return [device = options_.device](std::size_t bytes) { return cuda::allocate_pinned(device, bytes); };
  }

  std::vector<std::unique_ptr<MotionKernel>> motion_kernels(
      std::span<const MotionSetup> setups) const override {
    return motion_.make_kernels(setups);
  }
  std::unique_ptr<CarveKernel> carve_kernel(const CarveCapacity& capacity) const override {
    return cuda::make_carve_kernel(options_, capacity);
  }

  void set_streams(int streams) const override { motion_.set_streams(streams); }

  std::optional<StreamUse> take_stream_use() const override {
    const cuda::LaneUse use = motion_.take_use();
    return StreamUse{static_cast<double>(use.waited) / std::max(use.frames, 1), use.most_streams_busy};
  }
  std::optional<std::size_t> used_device_bytes() const override {
    return cuda::used_device_bytes(options_.device);
  }
  std::optional<double> measure_upload_bytes_per_s(std::size_t block_bytes) const override {
    const HostMemory block = cuda::allocate_pinned(options_.device, block_bytes);
    std::memset(block.get(), 0x5A, block_bytes);
    return cuda::measure_upload_bytes_per_s(options_.device, block.get(), block_bytes);
  }

 private:
  cuda::LaunchOptions options_;
  cuda::MotionDevice motion_;
  bool use_pinned_;
  std::string device_name_;
  tbb::global_control limit_;
};

}  // namespace

int thread_count(const Settings& settings) {
  const int cores = tbb::info::default_concurrency();
  return settings.cpu_threads > 0 ? std::min(settings.cpu_threads, cores) : cores;
}

std::unique_ptr<Backend> open_backend(const Settings& settings) {
  if (settings.system.backend == BackendChoice::kCpu) return std::make_unique<CpuBackend>(settings, "");
  const cuda::DeviceSearch search = cuda::find_device(settings.gpu.device_id);
  if (search.found) return std::make_unique<CudaBackend>(settings, search.text);
  if (settings.system.backend == BackendChoice::kCuda) {
    throw InputError("the cuda back end was asked for, but there is no CUDA device to use: " + search.text +
                     ". Use --backend cpu, or auto");
  }
  return std::make_unique<CpuBackend>(settings, search.text);
}

}  // namespace voxwatch
