// How busy a node is, from 0 to 1: its busiest GPU or its cores, and full while it falls behind. One thread.
#pragma once

#include <algorithm>
#include <cmath>
#include <ctime>
#include <utility>

#include "core/engine/workers.h"

namespace voxwatch {

class NodeLoad {
 public:
  NodeLoad(Workers& workers, int cores) : workers_(workers), cores_(cores) {}

  double sample(std::int64_t frames_behind) {
    constexpr double kSmoothingS = 0.5;
    constexpr double kBehindForS = 0.5;
    const WallClock::time_point now = WallClock::now();
    const double span_s = std::max(milliseconds_between(std::exchange(sampled_, now), now) / 1000, 1e-6);
    const std::clock_t used = std::clock();
    double busy_s = static_cast<double>(used - std::exchange(used_, used)) / CLOCKS_PER_SEC / cores_;
    for (int worker = 0; worker < workers_.count(); ++worker)
      busy_s = std::max(busy_s, workers_.gate(worker).take_busy_s());
    in_time_s_ = std::exchange(frames_behind_, frames_behind) == frames_behind ? in_time_s_ + span_s : 0;
    const double share = in_time_s_ < kBehindForS ? 1 : std::min(busy_s / span_s, 1.0);
    load_ += (1 - std::exp(-span_s / kSmoothingS)) * (share - load_);
    return std::clamp(load_, 0.0, 1.0);
  }

 private:
  Workers& workers_;
  int cores_;
  WallClock::time_point sampled_ = WallClock::now();
  std::clock_t used_ = std::clock();
  std::int64_t frames_behind_ = 0;
  double in_time_s_ = 1;
  double load_ = 0;
};

}  // namespace voxwatch
