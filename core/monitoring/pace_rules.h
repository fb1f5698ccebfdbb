// Whether a live run keeps up: its frame rate, its latency and the GPU's load. Times are seconds for which
// the run has been running, and the caller gives them. One thread.
#pragma once

#include <deque>
#include <optional>

#include "core/monitoring/alert_book.h"
#include "core/monitoring/hysteresis.h"
#include "core/settings/settings.h"

namespace voxwatch {

// alerts.fps; scaled down where a run at system.target_fps could not stay above it.
Thresholds reachable_fps_thresholds(const Settings& settings);

class PaceRules {
 public:
  explicit PaceRules(double start_s = 0) : start_s_(start_s), before_window_s_(start_s) {}

  void add_step(double now_s, double latency_ms) { steps_.push_back({now_s, latency_ms}); }
  // Also while no step comes. A load that cannot be read raises nothing.
  void judge(double now_s, std::optional<double> gpu_percent, const Settings& settings, AlertBook& book);

 private:
  struct TimedStep {
    double time_s = 0;
    double latency_ms = 0;
  };
  struct Levels {
    Hysteresis warning, critical;

    template <class Bad, class Good>
    std::optional<AlertLevel> update(const Thresholds& limits, Bad bad, Good good, double now_s,
                                     double hold_s);
  };

  double overdue_s(double now_s, double target_fps) const;
  void judge_rate(double now_s, const Settings& settings, AlertBook& book);
  void judge_latency(double now_s, const Settings& settings, AlertBook& book);
  void judge_gpu(double now_s, std::optional<double> percent, const AlertSettings& settings, AlertBook& book);

  double start_s_;
  double before_window_s_;  // the time of the last step that has left the window
  std::deque<TimedStep> steps_;
  Levels rate_, latency_, gpu_;
};

}  // namespace voxwatch
