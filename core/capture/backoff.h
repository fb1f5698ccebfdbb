// How long to wait between tries at a connection. The caller gives the times. One thread.
#pragma once

#include <algorithm>

namespace voxwatch {

class Backoff {
 public:
  explicit Backoff(double most_s) : most_s_(most_s) {}

  // After a try that lasted so long. Tries begin twice as far apart each time, until one holds.
  double wait_s(double lasted_s) {
    constexpr double kFirstS = 0.1;
    constexpr double kHeldS = 10;
    if (lasted_s >= kHeldS) apart_s_ = 0;
    apart_s_ = std::min(std::max(2 * apart_s_, kFirstS), most_s_);
    return std::max(apart_s_ - lasted_s, 0.0);
  }

 private:
  double most_s_;
  double apart_s_ = 0;
};

}  // namespace voxwatch
