// A machine made of arithmetic, for a governor to steer on a fake clock.
#pragma once

#include <algorithm>
#include <cmath>
#include <format>
#include <random>
#include <utility>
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
      const Reading reading = lifelike ? read_lifelike(regime(), demand) : read(regime(), demand);
      latency_ms = reading.latency_ms;
      if (latency_ms > settings.adaptive.dropping.target_latency_ms) ++late_ticks;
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
  bool bus_bound = false;    // the scale then saves nothing
  double decoding = 0;       // the load of decoding all cameras
  double key_frame_s = 0;    // for which a camera that is taken back stays silent
  double fixed_cost = 0.25;  // the share of a frame's that no scale saves
  // Its speed wavers, work queues up, a rescaled camera stalls, and loads read late and too high.
  bool lifelike = false;
  std::mt19937 random;
  double latency_ms = 0;
  int late_ticks = 0;
  std::vector<double> scales;  // after each tick

 private:
  Reading read(const Regime& regime, double demand) {
    now_s_ += kTickS;
    Reading reading{.wall_s = now_s_, .site_time_s = now_s_, .gpu_percent = 100};
    for (const bool down : failed) reading.workers.push_back({.failed = down});
    back_s_.resize(cameras.size());
    const double each = 1 / static_cast<double>(cameras.size());
    for (std::size_t i = 0; i < cameras.size(); ++i) {
      const CameraRegime& camera = regime.cameras[i];
      const int worker = failed[camera.worker] ? static_cast<int>(workers.size()) - 1 : camera.worker;
      const double cost =
          bus_bound ? 1 : fixed_cost + (1 - fixed_cost) / (camera.coarseness * camera.coarseness);
      if (camera.shed) back_s_[i] = now_s_ + key_frame_s;
      const bool returning = !camera.shed && now_s_ < back_s_[i];
      const double load =
          camera.shed || returning ? 0 : demand * each * slowness[worker] * cost * (1 - camera.drop_rate);
      reading.cameras.push_back({working[i] && !returning, worker, load});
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

  // For one worker.
  Reading read_lifelike(const Regime& regime, double demand) {
    constexpr double kQueueS = 0.06, kStallMs = 80, kSmoothing = 0.22;
    Reading reading = read(regime, demand * (0.88 + 0.24 * static_cast<double>(random() % 101) / 100));
    const double busy = reading.workers[0].load;
    const double offered = busy / (1 - reading.lost_share);
    backlog_s_ = std::clamp(backlog_s_ + (offered - 1) * kTickS, 0.0, kQueueS);
    if (backlog_s_ < kQueueS) reading.lost_share = 0;
    const bool rescaled = std::exchange(scale_, regime.scale) != regime.scale;
    reading.latency_ms = 15 + 1000 * backlog_s_ + (rescaled ? kStallMs : 0);
    const double seen = backlog_s_ > 0 ? 1 : 1 - std::pow(1 - busy, 2.5);
    loads_.resize(cameras.size());
    reading.workers[0].load = 0;
    for (std::size_t i = 0; i < cameras.size(); ++i) {
      loads_[i] = std::lerp(loads_[i], reading.cameras[i].load * seen / busy, kSmoothing);
      reading.cameras[i].load = loads_[i];
      reading.workers[0].load += loads_[i];
    }
    return reading;
  }

  std::optional<Governor> governor_;
  double backlog_s_ = 0, scale_ = 1;
  std::vector<double> loads_, back_s_;
  double now_s_ = 0;
};

}  // namespace voxwatch::testing
