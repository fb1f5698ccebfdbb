// One camera's way from pixels in host memory to blobs, beside what it costs merely to move those pixels.
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include <chrono>
#include <cstring>
#include <opencv2/video/background_segm.hpp>
#include <thread>

#include "bench/workload.h"
#include "core/compute/motion_stage.h"
#include "core/simulation/simulated_camera.h"

namespace voxwatch::bench {
namespace {

constexpr int kWarmUpFrames = 30;
constexpr int kTimedFrames = 50;
constexpr int kRaceFrames = 10;  // to warm up, and as many to time
constexpr float kFaintSigma = 3.5F;

// Each frame is drawn afresh: in a short loop of frames the flyers would be learnt as background.
class Film {
 public:
  Film(int width, int bits, const HostAllocator& allocate)
      : camera_(scene(width, bits), 0), picture_{camera_.format(), allocate(camera_.format().bytes())} {}

  PictureFormat format() const { return picture_.format; }

  double time_s() const { return frames_ / 30.0; }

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

MotionStage stage_for(const Film& film, const Backend& backend) {
  const MotionCamera camera{"first", film.format()};
  return std::move(make_motion_stages(backend, {}, {&camera, 1}).front());
}

// With `peak_sigma`, as in a search for faint objects.
void motion(benchmark::State& state, int width, int bits, BackendChoice choice,
            std::optional<float> peak_sigma) {
  const std::unique_ptr<Backend> backend = open_backend_or_skip(state, choice);
  if (!backend) return;
  Film film(width, bits, backend->picture_allocator());
  MotionStage stage = stage_for(film, *backend);
  for (int i = 0; i < kWarmUpFrames; ++i) {
    const PictureView frame = film.next();
    stage.process(frame, film.time_s());
  }

  double blobs = 0;
  for ([[maybe_unused]] auto iteration : state) {
    const PictureView frame = film.next_untimed(state);
    stage.guide({.peak_sigma = peak_sigma});
    const MotionPacket packet = stage.process(frame, film.time_s());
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

void motion_with_sse2(benchmark::State& state, int width) {
  hwy::SetSupportedTargetsForTest(HWY_SSE2);
  motion(state, width, 8, BackendChoice::kCpu, std::nullopt);
  hwy::SetSupportedTargetsForTest(0);
}

// Both take the same frames, on as many threads. MOG2 is at its defaults but for shadows, which would slow
// it, and gives only a mask, where the stage goes on to blobs. One follows the other after a pause, as
// OpenCV's threads spin for a while when they fall idle.
void against_mog2(benchmark::State& state, int width) {
  const std::unique_ptr<Backend> backend = open_backend_or_skip(state, BackendChoice::kCpu);
  Film film(width, 8, backend->picture_allocator());
  MotionStage stage = stage_for(film, *backend);
  cv::setNumThreads(tbb::this_task_arena::max_concurrency());
  const auto mog2 = cv::createBackgroundSubtractorMOG2();
  mog2->setDetectShadows(false);
  std::vector<cv::Mat> frames(2 * kRaceFrames);
  for (cv::Mat& frame : frames) {
    const PictureView drawn = film.next();
    frame = cv::Mat(drawn.format.size.height, width, CV_8U, const_cast<std::byte*>(drawn.pixels)).clone();
  }
  const auto seconds_a_frame = [&](auto work) {
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    for (int i = 0; i < kRaceFrames; ++i) work(i);
    const auto start = std::chrono::steady_clock::now();
    for (int i = kRaceFrames; i < 2 * kRaceFrames; ++i) work(i);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / kRaceFrames;
  };
  for ([[maybe_unused]] auto iteration : state) {
    const double own_s = seconds_a_frame([&](int i) {
      stage.process({film.format(), frames[i].ptr<std::byte>(), film.format().row_bytes()}, i / 30.0);
    });
    cv::Mat mask;
    const double peer_s = seconds_a_frame([&](int i) { mog2->apply(frames[i], mask); });
    state.SetIterationTime(own_s);
    state.counters["mog2_ms"] = 1000 * peer_s;
    state.counters["times_mog2"] = peer_s / own_s;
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
      add(name + "/cpu", motion, width, bits, BackendChoice::kCpu, std::nullopt);
      add(name + "/cuda", motion, width, bits, BackendChoice::kCuda, std::nullopt);
    }
  }
  add("motion/8K_sse2/cpu", motion_with_sse2, 7680);
  add("motion/8K_faint/cpu", motion, 7680, 8, BackendChoice::kCpu, kFaintSigma);
  add("motion/8K_faint/cuda", motion, 7680, 8, BackendChoice::kCuda, kFaintSigma);
  benchmark::RegisterBenchmark("motion/8K_against_mog2/cpu", against_mog2, 7680)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
  return true;
}

[[maybe_unused]] const bool kRegistered = register_motion();

}  // namespace
}  // namespace voxwatch::bench
