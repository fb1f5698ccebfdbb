// Allows a minute's messages at once, and then one at a time as they are earned. It has no clock. One thread.
#pragma once

#include <algorithm>

namespace voxwatch {

class RateLimit {
 public:
  explicit RateLimit(double per_minute)
      : interval_s_(60 / per_minute), burst_s_(std::max(0.0, 60 - interval_s_)) {}

  // Until the next message may go; 0 where it may now.
  double wait_s(double now_s) const { return std::max(0.0, paid_until_s_ - burst_s_ - now_s); }
  void spend(double now_s) { paid_until_s_ = std::max(paid_until_s_, now_s) + interval_s_; }

 private:
  double interval_s_;
  double burst_s_;
  double paid_until_s_ = 0;
};

}  // namespace voxwatch
