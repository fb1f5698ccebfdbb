#include "core/monitoring/pace_rules.h"

#include <algorithm>
#include <format>
#include <vector>

namespace voxwatch {
namespace {

constexpr double kClearMargin = 0.05;  // of a threshold
constexpr double kLeastWindowS = 2;
constexpr double kLeastWindowSteps = 5;

double limit_of(AlertLevel level, const Thresholds& limits) {
  return level == AlertLevel::kCritical ? limits.critical : limits.warning;
}

}  // namespace

Thresholds reachable_fps_thresholds(const Settings& settings) {
  constexpr double kUsualShare = 25.0 / 30;  // as the defaults have it
  const Thresholds& wanted = settings.alerts.fps;
  const double highest = std::max(wanted.warning, wanted.critical);
  if (highest < 0.98 * settings.system.target_fps) return wanted;
  const double scale = kUsualShare * settings.system.target_fps / highest;
  return {wanted.warning * scale, wanted.critical * scale};
}

template <class Bad, class Good>
std::optional<AlertLevel> PaceRules::Levels::update(const Thresholds& limits, Bad bad, Good good,
                                                    double now_s, double hold_s) {
  const bool warns = warning.update(bad(limits.warning), good(limits.warning), now_s, hold_s);
  if (critical.update(bad(limits.critical), good(limits.critical), now_s, hold_s))
    return AlertLevel::kCritical;
  if (warns) return AlertLevel::kWarning;
  return std::nullopt;
}

void PaceRules::judge(double now_s, std::optional<double> gpu_percent, const Settings& settings,
                      AlertBook& book) {
  const double window_s = std::max(kLeastWindowS, kLeastWindowSteps / settings.system.target_fps);
  for (; !steps_.empty() && steps_.front().time_s <= now_s - window_s; steps_.pop_front())
    before_window_s_ = steps_.front().time_s;
  judge_gpu(now_s, gpu_percent, settings.alerts, book);
  if (now_s - start_s_ < window_s) return;
  judge_rate(now_s, settings, book);
  judge_latency(now_s, settings, book);
}

double PaceRules::overdue_s(double now_s, double target_fps) const {
  const double last_s = steps_.empty() ? before_window_s_ : steps_.back().time_s;
  return std::max(now_s - last_s - 1 / target_fps, 0.0);
}

void PaceRules::judge_rate(double now_s, const Settings& settings, AlertBook& book) {
  const double target = settings.system.target_fps;
  // From step to step, since a count within a fixed window would jitter by one.
  const double fps = steps_.empty()
                         ? 0
                         : static_cast<double>(steps_.size()) /
                               (steps_.back().time_s - before_window_s_ + overdue_s(now_s, target));
  const Thresholds limits = reachable_fps_thresholds(settings);
  const auto level = rate_.update(
      limits, [&](double limit) { return fps < limit; },
      [&](double limit) { return fps >= std::min(limit * (1 + kClearMargin), (limit + target) / 2); }, now_s,
      settings.alerts.hold_s);
  book.set({.rule = AlertRule::kFrameRate}, level, [&] {
    return level ? std::format("Frame rate is {:.1f} fps; the limit is {:.4g} fps", fps,
                               limit_of(*level, limits))
                 : std::format("Frame rate is back at {:.1f} fps", fps);
  });
}

void PaceRules::judge_latency(double now_s, const Settings& settings, AlertBook& book) {
  // A step that has not come is already that late.
  double latency_ms = 1000 * overdue_s(now_s, settings.system.target_fps);
  if (!steps_.empty()) {
    std::vector<TimedStep> steps(steps_.begin(), steps_.end());
    const auto median = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, median, {}, &TimedStep::latency_ms);
    latency_ms = std::max(latency_ms, median->latency_ms);
  }
  const Thresholds& limits = settings.alerts.latency_ms;
  const auto level = latency_.update(
      limits, [&](double limit) { return latency_ms > limit; },
      [&](double limit) { return latency_ms <= limit * (1 - kClearMargin); }, now_s, settings.alerts.hold_s);
  book.set({.rule = AlertRule::kLatency}, level, [&] {
    return level ? std::format("Latency is {:.0f} ms; the limit is {:g} ms", latency_ms,
                               limit_of(*level, limits))
                 : std::format("Latency is back at {:.0f} ms", latency_ms);
  });
}

void PaceRules::judge_gpu(double now_s, std::optional<double> percent, const AlertSettings& settings,
                          AlertBook& book) {
  const Thresholds& limits = settings.gpu_utilization;
  const auto level = gpu_.update(
      limits, [&](double limit) { return percent && *percent >= limit; },
      [&](double limit) { return !percent || *percent <= limit * (1 - kClearMargin); }, now_s,
      settings.hold_s);
  book.set({.rule = AlertRule::kGpuLoad}, level, [&]() -> std::string {
    if (!percent) return "GPU load can no longer be read";
    return level ? std::format("GPU load is {:.0f}%; the limit is {:g}%", *percent, limit_of(*level, limits))
                 : std::format("GPU load is back at {:.0f}%", *percent);
  });
}

}  // namespace voxwatch
