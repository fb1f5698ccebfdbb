#include "core/capture/arrival_fit.h"

#include <algorithm>
#include <numeric>

namespace voxwatch {
namespace {

constexpr std::size_t kSecondsKept = 60;
constexpr std::ptrdiff_t kLeastSecondsForDrift = 9;
constexpr double kMostDrift = 2e-3;  // twice that of 29.97 frames/s stamped as 30
constexpr double kJumpS = 0.5;       // further than a codec reorders frames
constexpr double kStepS = 0.03;

constexpr std::ptrdiff_t kBeats = 8;
constexpr std::size_t kBeatsKept = 64;

}  // namespace

double ArrivalFit::add(double stamp_s, double arrival_s) {
  const Quickest frame{arrival_s, stamp_s, arrival_s - stamp_s};
  jumped_ = !seconds_.empty() && (stamp_s < newest_stamp_s_ - kJumpS || excess_s(frame) < -kJumpS);
  if (jumped_ || excess_s(frame) < -kStepS) seconds_.clear();

  if (seconds_.empty() || arrival_s - seconds_.back().began_s >= 1) {
    follow_lasting_step();
    seconds_.push_back(frame);
    if (seconds_.size() > kSecondsKept) seconds_.pop_front();
  } else if (excess_s(frame) < excess_s(seconds_.back())) {
    seconds_.back() = {seconds_.back().began_s, frame.stamp_s, frame.lag_s};
  }
  newest_stamp_s_ = seconds_.size() == 1 ? stamp_s : std::max(newest_stamp_s_, stamp_s);
  refit();
  return arrival_s - excess_s(frame);
}

double ArrivalFit::excess_s(const Quickest& frame) const {
  return frame.lag_s - lag_s_ - drift_ * (frame.stamp_s - newest_stamp_s_);
}

// A backlog grows or drains. A lag that rises and then stands still is a small jump of the stamps.
void ArrivalFit::follow_lasting_step() {
  constexpr std::ptrdiff_t kLastingS = 3;
  if (std::ssize(seconds_) <= kLastingS) return;
  const auto recent = seconds_.end() - kLastingS;
  const auto [least, most] = std::ranges::minmax_element(
      recent, seconds_.end(), {}, [&](const Quickest& frame) { return excess_s(frame); });
  if (excess_s(*least) > kStepS && excess_s(*most) - excess_s(*least) < kStepS / 2)
    seconds_.erase(seconds_.begin(), recent);
}

void ArrivalFit::refit() {
  const auto quickest = [&](const auto& first, const auto& last) {
    return *std::ranges::min_element(first, last, {}, [&](const Quickest& frame) { return excess_s(frame); });
  };
  if (const std::ptrdiff_t count = std::ssize(seconds_); count >= kLeastSecondsForDrift) {
    const Quickest early = quickest(seconds_.begin(), seconds_.begin() + count / 3);
    const Quickest late = quickest(seconds_.end() - count / 3, seconds_.end());
    if (const double span_s = late.stamp_s - early.stamp_s; span_s > 1)
      drift_ = std::clamp((late.lag_s - early.lag_s) / span_s, -kMostDrift, kMostDrift);
  }
  lag_s_ += excess_s(quickest(seconds_.begin(), seconds_.end()));
}

double RhythmFit::add(double arrival_s) {
  constexpr double kOffBeat = 0.6;  // of a period: a frame was skipped, or held up
  if (std::ssize(arrivals_s_) >= 2 * kBeats) {
    const double beats = (arrival_s - arrivals_s_.back()) / period_s();
    if (!(beats > 1 - kOffBeat && beats < 1 + kOffBeat)) arrivals_s_.clear();
  }
  arrivals_s_.push_back(arrival_s);
  if (arrivals_s_.size() > kBeatsKept) arrivals_s_.pop_front();
  if (std::ssize(arrivals_s_) < 2 * kBeats) return arrival_s;

  const double period = period_s();
  double time_s = arrival_s;
  for (std::ptrdiff_t back = 1; back < kBeats; ++back)
    time_s = std::min(time_s, arrivals_s_.rbegin()[back] + static_cast<double>(back) * period);
  return std::max(time_s, arrival_s - kOffBeat * period);
}

double RhythmFit::period_s() const {
  const auto mean_from = [](const auto& first) {
    return std::accumulate(first, first + kBeats, 0.0) / kBeats;
  };
  return (mean_from(arrivals_s_.end() - kBeats) - mean_from(arrivals_s_.begin())) /
         static_cast<double>(std::ssize(arrivals_s_) - kBeats);
}

}  // namespace voxwatch
