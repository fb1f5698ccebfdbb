#include "core/control/pressure.h"

#include <algorithm>
#include <format>

namespace voxwatch {
namespace {

// One hiccup is no overload, and one slow step in a hundred is within the target.
constexpr double kOverStrain = 2.5, kMostStrain = 3, kRelief = 0.03;
// Below this load, slow steps are not for want of time, and giving work up would not mend them.
constexpr double kBusyLoad = 0.5;
constexpr double kCalmLatency = 0.8;
constexpr double kSaturatedWorker = 0.98, kSaturatedDecoder = 0.95;
constexpr double kStallS = 0.5;

}  // namespace

Pressure PressureGauge::judge(const Reading& reading, std::span<const WorkerFacts> workers,
                              const AdaptiveSettings& settings) {
  const auto busiest = std::ranges::max_element(reading.workers, {}, &WorkerReading::load);
  const WorkerFacts& worker = workers[busiest - reading.workers.begin()];
  const double work_load = std::max(busiest->load, reading.fusion_load);
  const double target_ms = settings.dropping.target_latency_ms;
  const bool telling = work_load >= kBusyLoad && reading.wall_s >= stall_ends_s_;
  const bool slow = telling && reading.latency_ms > target_ms;
  // A deep queue loses nothing for a long time.
  const bool losing = (telling && reading.lost_share > 0) || (slow && work_load >= kSaturatedWorker);
  const bool starved = reading.decoding_load >= kSaturatedDecoder;
  const bool bad = slow || losing || starved;
  strain_ = std::clamp(strain_ + (bad ? 1 : -kRelief), 0.0, kMostStrain);

  Pressure pressure{.over = bad && strain_ >= kOverStrain,
                    .load = std::max(work_load, reading.decoding_load),
                    .lost_share = reading.lost_share};
  pressure.losing = pressure.over && (losing || starved);
  pressure.calm = !bad && (!telling || reading.latency_ms < kCalmLatency * target_ms);
  std::string busy = busiest->load >= reading.fusion_load ? worker.name : "tracking";
  if (reading.decoding_load > work_load && !slow && !losing) {
    pressure.limit = Limit::kDecoding;
    busy = "decoding";
  } else if (worker.is_gpu && busiest->load >= reading.fusion_load &&
             reading.gpu_percent.value_or(100) < settings.quality.gpu_threshold) {
    pressure.limit = Limit::kBus;
    busy = "the bus to " + worker.name;
  }
  pressure.reason = std::format("latency {:.0f} ms against {:.0f}, and {} is {:.0f}% busy",
                                reading.latency_ms, target_ms, busy, 100 * pressure.load);
  if (pressure.load < kBusyLoad && reading.latency_ms > target_ms)
    pressure.reason += ", so giving work up does not help";
  return pressure;
}

void PressureGauge::expect_stall(double now_s) {
  stall_ends_s_ = now_s + kStallS;
}

}  // namespace voxwatch
