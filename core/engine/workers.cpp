#include "core/engine/workers.h"

#include <format>

#include "core/files/words.h"
#include "core/settings/knobs.h"
#include "kernels/cuda/device.h"

namespace voxwatch {
namespace {

constexpr int kMostGpus = 64;

// Carving keeps nothing from one job to the next, so another worker can simply do the job again.
class SteadyCarving final : public CarveKernel {
 public:
  SteadyCarving(Workers& workers, const CarveCapacity& capacity) : workers_(workers), capacity_(capacity) {
    with_kernel([] { return true; });
  }

  bool carve(const CarveJob& job, std::vector<Leaf>& leaves) override {
    return with_kernel([&] { return kernel_->carve(job, leaves); });
  }
  std::shared_ptr<const DeviceLeaves> device_leaves() const override { return kernel_->device_leaves(); }

 private:
  template <class Work>
  bool with_kernel(Work work) {
    while (true) {
      try {
        if (!kernel_) kernel_ = workers_.backend(worker_).carve_kernel(capacity_);
        return work();
      } catch (const std::runtime_error& error) {
        if (!workers_.fail(worker_, error.what())) throw;
        kernel_.reset();
        worker_ = workers_.refuge();
      }
    }
  }

  Workers& workers_;
  CarveCapacity capacity_;
  int worker_ = 0;
  std::unique_ptr<CarveKernel> kernel_;
};

class SteadyBackend final : public Backend {
 public:
  explicit SteadyBackend(Workers& workers) : workers_(workers) {}

  std::string name() const override { return workers_.backend(0).name(); }
  std::string detail() const override { return workers_.backend(0).detail(); }
  HostAllocator picture_allocator() const override { return workers_.backend(0).picture_allocator(); }
  std::vector<std::unique_ptr<MotionKernel>> motion_kernels(
      std::span<const MotionSetup> setups) const override {
    return workers_.backend(0).motion_kernels(setups);
  }
  std::unique_ptr<CarveKernel> carve_kernel(const CarveCapacity& capacity) const override {
    return std::make_unique<SteadyCarving>(workers_, capacity);
  }

 private:
  Workers& workers_;
};

void tell_of_idle_gpu_knobs(const Settings& settings, EventLog& events) {
  std::vector<std::string> keys;
  for (const Knob& knob : knobs()) {
    if (knob.key.starts_with("gpu.") && knob.differs(settings, {})) keys.emplace_back(knob.key);
  }
  if (keys.empty()) return;
  events.add(EventKind::kNotice, std::format("{} {} no effect here, as this run is on the CPU",
                                             listed(keys, "and"), keys.size() == 1 ? "has" : "have"));
}

}  // namespace

std::vector<std::shared_ptr<Backend>> open_backends(const Settings& settings, bool live) {
  std::vector<std::shared_ptr<Backend>> backends{open_backend(settings)};
  if (backends.front()->name() == "cpu") return backends;
  Settings other = settings;
  for (int gpu = 0; live && settings.adaptive.balancing.all_workers && gpu < kMostGpus; ++gpu) {
    other.gpu.device_id = gpu;
    if (gpu != settings.gpu.device_id && cuda::find_device(gpu).found)
      backends.push_back(open_backend(other));
  }
  other.system.backend = BackendChoice::kCpu;
  backends.push_back(open_backend(other));
  return backends;
}

Workers::Workers(std::vector<std::shared_ptr<Backend>> backends, const Settings& settings, bool live,
                 EventLog& events)
    : events_(events), steady_(std::make_unique<SteadyBackend>(*this)) {
  const bool cpu_shares =
      settings.system.backend == BackendChoice::kAuto && settings.adaptive.balancing.all_workers;
  for (std::shared_ptr<Backend>& backend : backends) {
    const std::optional<int> gpu = backend->gpu();
    WorkerFacts facts{gpu ? std::format("gpu{}", *gpu) : "cpu", backend->detail(), gpu.has_value(),
                      !gpu && !all_.empty() && !cpu_shares};
    all_.emplace_back(std::move(backend), std::move(facts), gpu ? 1 : thread_count(settings), live && !gpu);
  }
  if (!facts(0).is_gpu) tell_of_idle_gpu_knobs(settings, events);
}

Workers::~Workers() = default;

std::vector<PlacedStage> Workers::make_stages(const MotionSettings& settings,
                                              std::span<const MotionCamera> cameras, int preview_side_px) {
  std::vector<PlacedStage> placed;
  while (placed.size() < cameras.size()) {
    const int worker = refuge();
    const int camera = static_cast<int>(placed.size());
    try {
      placed.push_back(
          {make_motion_stage(backend(worker), settings, camera, cameras[camera], preview_side_px), worker});
    } catch (const InputError&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (!fill(worker, error.what())) throw;
    }
  }
  return placed;
}

bool Workers::fail(int worker, const std::string& why) {
  if (worker == count() - 1) return false;
  if (!all_[worker].failed.exchange(true)) {
    events_.add(EventKind::kNotice, std::format("{} has failed, so its work moves to {}: {}",
                                                facts(worker).name, facts(refuge()).name, why));
  }
  return true;
}

bool Workers::fill(int worker, const std::string& why) {
  if (worker == count() - 1) return false;
  if (!all_[worker].full.exchange(true)) {
    events_.add(EventKind::kNotice, std::format("{} takes no more cameras, so the rest go to {}: {}",
                                                facts(worker).name, facts(refuge()).name, why));
  }
  return true;
}

int Workers::refuge() const {
  int worker = 0;
  while (failed(worker) || full(worker)) ++worker;
  return worker;
}

}  // namespace voxwatch
