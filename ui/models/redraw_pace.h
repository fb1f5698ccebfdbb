// How often the window may redraw. With few cores every frame is taken from the engine's time, so drawing is
// held to a share of the clock, whatever a frame costs. One thread.
#pragma once

#include <QThread>
#include <algorithm>
#include <utility>

namespace voxwatch::ui {

class RedrawPace {
 public:
  static constexpr double kShortestMs = 30;
  static constexpr double kLongestMs = 500;

  explicit RedrawPace(int cores = QThread::idealThreadCount())
      : share_(std::clamp(0.15 * cores, 0.3, 0.95)) {}

  void spend(double cost_ms) { spent_ms_ += cost_ms; }

  // Closes the account of one frame, and gives the time from the start of the next to that of the one after.
  double next_interval_ms() {
    cost_ms_ += 0.3 * (std::exchange(spent_ms_, 0) - cost_ms_);
    return std::clamp(cost_ms_ / share_, kShortestMs, kLongestMs);
  }

 private:
  double share_;
  double spent_ms_ = 0;
  double cost_ms_ = 0;  // smoothed
};

}  // namespace voxwatch::ui
