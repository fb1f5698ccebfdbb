#include "core/nodes/engine_clock.h"

namespace voxwatch {

void EngineClock::take(const Beat& beat, const ClockReading& heard) {
  const std::scoped_lock lock(mutex_);
  for (ClockOffset* offset : {&measured_, &by_ptp_}) {
    if (beat.run != newest_.run) offset->forget();
    offset->add({beat.asked, beat.answered, heard});
  }
  newest_ = beat;
}

void EngineClock::set_ptp(bool ptp) {
  const std::scoped_lock lock(mutex_);
  ptp_ = ptp;
}

std::optional<double> EngineClock::site_time_s(std::uint64_t run, WallClock::time_point at) const {
  const std::scoped_lock lock(mutex_);
  const auto to_here_ns = (ptp_ ? by_ptp_ : measured_).steady_ns_to_here();
  if (run != newest_.run || !newest_.site_time_s || !to_here_ns) return std::nullopt;
  if (newest_.stands) return newest_.site_time_s;
  const double answered_s =
      (static_cast<double>(newest_.answered.steady_ns) + static_cast<double>(*to_here_ns)) / 1e9;
  return *newest_.site_time_s + std::chrono::duration<double>(at.time_since_epoch()).count() - answered_s;
}

void EngineClock::describe_in(Report& report) const {
  const std::scoped_lock lock(mutex_);
  report.utc_ahead_s = measured_.utc_ahead_s();
  report.delay_ms = measured_.delay_ms();
}

}  // namespace voxwatch
