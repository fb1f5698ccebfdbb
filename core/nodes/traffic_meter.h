// What has come from one node over the last few seconds. One thread at a time.
#pragma once

#include <cmath>

#include "core/network/session.h"

namespace voxwatch {

class TrafficMeter {
 public:
  void add(const Receipt& receipt) {
    bytes_ += static_cast<double>(receipt.bytes);
    came_ += static_cast<double>(receipt.messages);
    lost_ += static_cast<double>(receipt.lost_before);
  }

  void pass(double seconds) {
    constexpr double kMemoryS = 3;
    const double kept = std::exp(-seconds / kMemoryS);
    span_s_ += seconds;
    for (double* sum : {&span_s_, &bytes_, &came_, &lost_}) *sum *= kept;
  }

  double bytes_per_s() const { return span_s_ > 0 ? bytes_ / span_s_ : 0; }
  double loss() const { return lost_ > 0 ? lost_ / (lost_ + came_) : 0; }

 private:
  double span_s_ = 0, bytes_ = 0, came_ = 0, lost_ = 0;
};

}  // namespace voxwatch
