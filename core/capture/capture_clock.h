// When a live camera's frames were captured, by this machine's steady clock: as the camera or its driver
// states, where that is plausible, and else from their arrivals. The caller gives the times. One thread at a
// time.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/capture/arrival_fit.h"
#include "core/capture/recent_median.h"

namespace voxwatch {

struct FrameStamps {
  double arrival_s = 0;
  std::optional<double> stamp_s;   // by the stream's own clock, from any start
  std::optional<double> stated_s;  // the time of capture, as a time of the steady clock
};

class CaptureClock {
 public:
  // Frames come in the order of their arrival.
  double time_of(const FrameStamps& frame);
  // The stamps of a new connection have nothing to do with the old ones.
  void reconnect();

  // Since the last call: frames that the stamps show to be missing.
  std::int64_t take_missed() { return std::exchange(missed_, 0); }
  // Each follows the camera's name.
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

 private:
  enum class Trust : std::uint8_t { kUnknown, kTrusted, kWrong };

  void count_missed(double stamp_s);
  bool believes(double delay_s, double arrival_s);

  ArrivalFit fit_;
  RhythmFit rhythm_;
  std::optional<double> first_arrival_s_, last_stamp_s_;  // of this connection
  RecentMedian period_s_;
  bool reorders_ = false;
  std::int64_t missed_ = 0;
  Trust trust_ = Trust::kUnknown;
  std::optional<double> doubted_since_s_;
  double known_delay_s_ = 0;  // serves a new connection until its first report
  std::optional<double> told_of_jump_s_;
  std::vector<std::string> notices_;
};

}  // namespace voxwatch
