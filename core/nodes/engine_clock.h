// The engine's site time, as a node knows it from the answers to its reports. Any thread.
#pragma once

#include <mutex>

#include "core/engine/play_clock.h"
#include "core/nodes/messages.h"

namespace voxwatch {

class EngineClock {
 public:
  void take(const Beat& beat, const ClockReading& heard);
  void set_ptp(bool ptp);
  // Nothing until that run has begun, and the clocks have been compared.
  std::optional<double> site_time_s(std::uint64_t run, WallClock::time_point at) const;
  void describe_in(Report& report) const;

 private:
  mutable std::mutex mutex_;
  ClockOffset measured_{false}, by_ptp_{true};
  bool ptp_ = false;
  Beat newest_;
};

}  // namespace voxwatch
