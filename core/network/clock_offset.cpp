#include "core/network/clock_offset.h"

#include <algorithm>
#include <chrono>
#include <vector>

namespace voxwatch {
namespace {

// Crystals that are 50 parts in a million apart drift a quarter of a millisecond in this time.
constexpr std::int64_t kWindowNs = 5'000'000'000;
constexpr std::size_t kMostExchanges = 256;
// Sums of four such readings cannot overflow.
constexpr std::int64_t kMostSteadyNs = std::int64_t{1} << 60;
constexpr std::int64_t kMostUtcNs = std::int64_t{1} << 62;

std::int64_t round_trip_ns(const ClockExchange& exchange) {
  return exchange.heard.steady_ns - exchange.asked.steady_ns;
}

bool is_plausible(const ClockReading& reading) {
  return reading.steady_ns >= 0 && reading.steady_ns < kMostSteadyNs && reading.utc_ns >= 0 &&
         reading.utc_ns < kMostUtcNs;
}

// What the steady clocks would differ by if both machines' UTC were right.
std::int64_t by_utc_ns(const ClockExchange& exchange) {
  return (exchange.heard.steady_ns - exchange.answered.steady_ns) -
         (exchange.heard.utc_ns - exchange.answered.utc_ns);
}

template <class Clock>
std::int64_t now_ns() {
  return std::chrono::duration_cast<std::chrono::nanoseconds>(Clock::now().time_since_epoch()).count();
}

}  // namespace

ClockReading read_clocks() {
  return {now_ns<std::chrono::steady_clock>(), now_ns<std::chrono::system_clock>()};
}

void ClockOffset::add(const ClockExchange& exchange) {
  if (!is_plausible(exchange.asked) || !is_plausible(exchange.answered) || !is_plausible(exchange.heard) ||
      round_trip_ns(exchange) < 0) {
    return;
  }
  recent_.push_back(exchange);
  while (recent_.size() > kMostExchanges ||
         recent_.front().heard.steady_ns < exchange.heard.steady_ns - kWindowNs) {
    recent_.pop_front();
  }
}

std::int64_t ClockOffset::measured_ns() const {
  const ClockExchange& quickest = *std::ranges::min_element(recent_, {}, round_trip_ns);
  return quickest.asked.steady_ns + round_trip_ns(quickest) / 2 - quickest.answered.steady_ns;
}

std::optional<std::int64_t> ClockOffset::steady_ns_to_here() const {
  if (recent_.empty()) return std::nullopt;
  return ptp_ ? by_utc_ns(recent_.back()) : measured_ns();
}

std::optional<double> ClockOffset::utc_ahead_s() const {
  if (recent_.empty()) return std::nullopt;
  return static_cast<double>(measured_ns() - by_utc_ns(recent_.back())) / 1e9;
}

std::optional<double> ClockOffset::delay_ms() const {
  if (recent_.empty()) return std::nullopt;
  std::vector<std::int64_t> trips(recent_.size());
  std::ranges::transform(recent_, trips.begin(), round_trip_ns);
  const auto middle = trips.begin() + std::ssize(trips) / 2;
  std::ranges::nth_element(trips, middle);
  return static_cast<double>(*middle) / 2e6;
}

}  // namespace voxwatch
