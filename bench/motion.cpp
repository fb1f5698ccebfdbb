// One camera's way from pixels in host memory to blobs, beside what it costs merely to move those pixels.
#include <cstring>

#include "bench/workload.h"
#include "core/compute/motion_stage.h"
#include "core/simulation/simulated_camera.h"

namespace voxwatch::bench {
namespace {

constexpr int kWarmUpFrames = 30;
constexpr int kTimedFrames = 50;

// Each frame is drawn afresh: in a short loop of frames the flyers would be learnt as background.
class Film {
 public:
  Film(int width, int bits, const HostAllocator& allocate)
      : camera_(scene(width, bits), 0), picture_{camera_.format(), allocate(camera_.format().bytes())} {}

  PictureFormat format() const { return picture_.format; }

  PictureView next() {
    camera_.render(frames_++, picture_);
    return picture_.view();
  }

  PictureView next_untimed(benchmark::State& state) {
    state.PauseTiming();
    const PictureView frame = next();
    state.ResumeTiming();
    return frame;
  }

 private:
  static Simulation scene(int width, int bits) {
    Scenario scenario = standard_scenario({.width = width, .duration_s = 3});
    scenario.picture.bits = {bits};
    return Simulation(scenario);
  }

  SimulatedCamera camera_;
  Picture picture_;
  int frames_ = 0;
};

void motion(benchmark::State& state, int width, int bits, BackendChoice choice) {
  const std::unique_ptr<Backend> backend = open_backend_or_skip(state, choice);
  if (!backend) return;
  Film film(width, bits, backend->picture_allocator());
  const MotionCamera camera{"first", film.format()};
  MotionStage stage = std::move(make_motion_stages(*backend, {}, {&camera, 1}).front());
  for (int i = 0; i < kWarmUpFrames; ++i) stage.process(film.next(), 0);

  double blobs = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const MotionPacket packet = stage.process(film.next_untimed(state), 0);
    if (packet.blind()) {
      state.SkipWithError("the camera was blind, which saves work");
      break;
    }
    blobs += static_cast<double>(packet.blobs.size());
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(film.format().bytes()));
  state.counters["blobs"] = {blobs, benchmark::Counter::kAvgIterations};
  if (const auto ceiling = backend->measure_upload_bytes_per_s(film.format().bytes())) {
    state.counters["pinned_upload_bytes_per_second"] = {*ceiling, benchmark::Counter::kDefaults,
                                                        benchmark::Counter::kIs1024};
  }
}

// On one thread.
void host_copy(benchmark::State& state, int width, int bits) {
  Film film(width, bits, allocate_pageable);
  std::vector<std::byte> target(film.format().bytes());
  for ([[maybe_unused]] auto iteration : state) {
    std::memcpy(target.data(), film.next_untimed(state).pixels, target.size());
    benchmark::DoNotOptimize(target.data());
    benchmark::ClobberMemory();
  }
  state.SetBytesProcessed(state.iterations() * std::ssize(target));
}

bool register_motion() {
  const auto add = [](const std::string& name, auto run, auto... arguments) {
    benchmark::RegisterBenchmark(name, run, arguments...)
        ->Iterations(kTimedFrames)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  for (const auto& [size, width] : {std::pair{"1080p", 1920}, {"8K", 7680}}) {
    for (const int bits : {8, 16}) {
      const std::string name = std::string("motion/") + size + "_" + std::to_string(bits) + "bit";
      add(name + "/memcpy", host_copy, width, bits);
      add(name + "/cpu", motion, width, bits, BackendChoice::kCpu);
      add(name + "/cuda", motion, width, bits, BackendChoice::kCuda);
    }
  }
  return true;
}

[[maybe_unused]] const bool kRegistered = register_motion();

}  // namespace
}  // namespace voxwatch::bench
