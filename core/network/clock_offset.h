// How another machine's clock stands to this one's, from questions and their answers. It trusts the quickest
// recent exchange, as a queue on the way delays one direction more than the other. One thread at a time.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

namespace voxwatch {

// Both clocks of one machine at one moment.
struct ClockReading {
  std::int64_t steady_ns = 0;  // never jumps
  std::int64_t utc_ns = 0;
};

ClockReading read_clocks();

struct ClockExchange {
  ClockReading asked;     // here
  ClockReading answered;  // there
  ClockReading heard;     // here
};

class ClockOffset {
 public:
  // With PTP both machines' UTC is taken to be the same, and the measured offset is only shown.
  explicit ClockOffset(bool ptp) : ptp_(ptp) {}

  // One that cannot be true is ignored.
  void add(const ClockExchange& exchange);
  // For when the other end has restarted.
  void forget() { recent_.clear(); }

  // Each is nothing before the first exchange. This one turns a steady time there into one here.
  std::optional<std::int64_t> steady_ns_to_here() const;
  // How far UTC here is ahead of UTC there.
  std::optional<double> utc_ahead_s() const;
  // One way: half the median round trip.
  std::optional<double> delay_ms() const;

 private:
  std::int64_t measured_ns() const;

  bool ptp_;
  std::deque<ClockExchange> recent_;
};

}  // namespace voxwatch
