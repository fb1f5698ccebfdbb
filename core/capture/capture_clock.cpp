#include "core/capture/capture_clock.h"

#include <cmath>
#include <format>

namespace voxwatch {
namespace {

// From capture to the quickest arrival. A clock that implies less or more is wrong.
constexpr double kLeastDelayS = -0.05;
constexpr double kMostDelayS = 1;
// A server may begin with a burst of old frames, which looks like a wrong clock or a jump.
constexpr double kSettlingS = 1;
constexpr double kBetweenJumpNoticesS = 60;

}  // namespace

double CaptureClock::time_of(const FrameStamps& frame) {
  if (!frame.stamp_s) return rhythm_.add(frame.arrival_s);
  const double quickest_s = fit_.add(*frame.stamp_s, frame.arrival_s);
  first_arrival_s_ = first_arrival_s_.value_or(frame.arrival_s);
  if (fit_.jumped()) {
    last_stamp_s_.reset();
    if (frame.arrival_s - *first_arrival_s_ > kSettlingS &&
        (!told_of_jump_s_ || frame.arrival_s - *told_of_jump_s_ > kBetweenJumpNoticesS)) {
      told_of_jump_s_ = frame.arrival_s;
      notices_.emplace_back("has timestamps that jumped; its frames are dated afresh");
    }
  }
  count_missed(*frame.stamp_s);
  if (frame.stated_s && believes(quickest_s - *frame.stated_s, frame.arrival_s)) return *frame.stated_s;
  return quickest_s - known_delay_s_;
}

void CaptureClock::reconnect() {
  fit_ = {};
  rhythm_ = {};
  period_s_ = {};
  first_arrival_s_ = last_stamp_s_ = doubted_since_s_ = std::nullopt;
  reorders_ = false;
}

void CaptureClock::count_missed(double stamp_s) {
  constexpr double kLeastGap = 1.75;  // periods; stamps jitter
  const std::optional<double> before_s = std::exchange(last_stamp_s_, stamp_s);
  if (!before_s) return;
  const double interval_s = stamp_s - *before_s;
  reorders_ = reorders_ || interval_s < 0;
  if (reorders_ || interval_s <= 0) return;
  const double periods = interval_s / period_s_.value_or(interval_s);
  if (periods >= kLeastGap) missed_ += std::llround(periods) - 1;
  period_s_.add(interval_s);
}

bool CaptureClock::believes(double delay_s, double arrival_s) {
  const double margin = trust_ == Trust::kWrong ? 0.5 : 1;
  if (delay_s >= margin * kLeastDelayS && delay_s <= margin * kMostDelayS) {
    if (trust_ == Trust::kWrong) notices_.emplace_back("has a plausible clock again, which dates its frames");
    trust_ = Trust::kTrusted;
    doubted_since_s_.reset();
    known_delay_s_ = delay_s;
    return true;
  }
  doubted_since_s_ = doubted_since_s_.value_or(arrival_s);
  if (trust_ != Trust::kWrong && arrival_s - *doubted_since_s_ > kSettlingS) {
    trust_ = Trust::kWrong;
    known_delay_s_ = 0;
    notices_.push_back(std::format(
        "has a clock that is {:.2f} s {} this machine's, so its frames are dated by their arrival",
        std::abs(delay_s), delay_s > 0 ? "behind" : "ahead of"));
  }
  // Frames that may truly be old had better come too late than pass for new.
  return trust_ == Trust::kTrusted && delay_s > 0;
}

}  // namespace voxwatch
