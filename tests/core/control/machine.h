// A machine made of arithmetic, for a governor to steer on a fake clock.
#pragma once

#include <algorithm>
#include <format>
#include <vector>

#include "core/control/governor.h"

namespace voxwatch::testing {

class Machine {
 public:
  static constexpr double kTickS = 0.1;

  explicit Machine(int count, std::vector<WorkerFacts> facts = {{"cpu"}})
      : workers(std::move(facts)), slowness(workers.size(), 1), failed(workers.size()), working(count, true) {
    for (int i = 0; i < count; ++i) cameras.push_back({std::format("c{}", i), CameraRole::kTracking, 1e6, 8});
  }

  const Regime& regime() {
    if (!governor_) governor_.emplace(cameras, workers, settings);
    return governor_->regime();
  }

  // `demand` is the load that all cameras at full quality would put on a worker of slowness 1.
  const Regime& run(double seconds, double demand) {
    for (int tick = 0; tick < std::lround(seconds / kTickS); ++tick) {
      const Reading reading = read(regime(), demand);
      latency_ms = reading.latency_ms;
      scales.push_back(governor_->update(reading, settings).scale);
    }
    return regime();
  }

  int shed() { return static_cast<int>(std::ranges::count(regime().cameras, true, &CameraRegime::shed)); }
  int on(int worker) {
    return static_cast<int>(std::ranges::count(regime().cameras, worker, &CameraRegime::worker));
  }

  Settings settings;
  std::vector<CameraFacts> cameras;
  std::vector<WorkerFacts> workers;
  std::vector<double> slowness;
  std::vector<bool> failed, working;
  bool bus_bound = false;  // the scale then saves nothing
  double decoding = 0;     // the load of decoding all cameras
  double latency_ms = 0;
  std::vector<double> scales;  // after each tick

 private:
  Reading read(const Regime& regime, double demand) {
    now_s_ += kTickS;
    Reading reading{.wall_s = now_s_, .site_time_s = now_s_, .gpu_percent = 100};
    for (const bool down : failed) reading.workers.push_back({.failed = down});
    const double each = 1 / static_cast<double>(cameras.size());
    for (std::size_t i = 0; i < cameras.size(); ++i) {
      const CameraRegime& camera = regime.cameras[i];
      const int worker = failed[camera.worker] ? static_cast<int>(workers.size()) - 1 : camera.worker;
      const double cost = bus_bound ? 1 : 0.25 + 0.75 / (camera.coarseness * camera.coarseness);
      const double load = camera.shed ? 0 : demand * each * slowness[worker] * cost * (1 - camera.drop_rate);
      reading.cameras.push_back({working[i], worker, load});
      reading.workers[worker].load += load;
      reading.decoding_load += camera.shed ? 0 : decoding * each;
    }
    const double most = std::ranges::max(reading.workers, {}, &WorkerReading::load).load;
    reading.latency_ms = most < 0.9 ? 20 : 120;
    reading.lost_share = std::max(1 - 1 / std::max(most, 1e-9), 0.0);
    reading.decoding_load = std::min(reading.decoding_load, 1.0);
    for (CameraReading& camera : reading.cameras)
      camera.load /= std::max(reading.workers[camera.worker].load, 1.0);
    for (WorkerReading& worker : reading.workers) worker.load = std::min(worker.load, 1.0);
    return reading;
  }

  std::optional<Governor> governor_;
  double now_s_ = 0;
};

}  // namespace voxwatch::testing
