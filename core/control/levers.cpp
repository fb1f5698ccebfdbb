#include "core/control/levers.h"

#include <algorithm>
#include <utility>

namespace voxwatch {
namespace {

// So that ten steps of a tenth end on the bound, and not a hair from it.
double within(double value, double least, double most) {
  constexpr double kHair = 1e-9;
  if (value < least + kHair) return least;
  return value > most - kHair ? most : value;
}

}  // namespace

double DropController::update(const Pressure& pressure, double most, double now_s) {
  constexpr double kYield = 0.1, kRecovery = 0.05;
  // A frame that is dropped has been decoded already.
  if (ratchet_.yields(pressure.over && pressure.limit != Limit::kDecoding && rate_ < most, now_s))
    rate_ += kYield;
  if (ratchet_.recovers(pressure.slack, rate_ > 0, now_s)) rate_ -= kRecovery;
  return rate_ = within(rate_, 0, most);
}

double QualityController::update(const Pressure& pressure, bool short_of_rate, bool may_recover,
                                 const QualitySettings& settings, double now_s) {
  if (!settings.enabled) return scale_ = 1;
  const double least = std::min(settings.min_scale, settings.max_scale);
  // A bound that is raised is no recovery from too much work.
  if (scale_ >= std::exchange(most_, settings.max_scale)) scale_ = most_;
  scale_ = within(scale_, least, settings.max_scale);
  const bool helps = pressure.limit == Limit::kProcessing && scale_ > least;
  if (ratchet_.yields(helps && short_of_rate && !pressure.slack, now_s)) scale_ -= settings.adjustment_rate;
  if (ratchet_.recovers(pressure.slack, may_recover && !short_of_rate && scale_ < settings.max_scale, now_s))
    scale_ += settings.adjustment_rate;
  return scale_ = within(scale_, least, settings.max_scale);
}

int ShedController::update(const Pressure& pressure, bool spent, int most, int working, double now_s) {
  // The queues take this long to drain after the other levers have moved.
  constexpr double kPatienceS = 0.3;
  constexpr double kRoomForLoad = 0.85;
  if (!spent || !pressure.over) bearable_s_ = now_s;
  if (ratchet_.yields(pressure.losing && now_s - bearable_s_ >= kPatienceS && count_ < most, now_s)) ++count_;
  const double kept = std::max(working - count_, 1);
  const bool fits = pressure.load * (kept + 1) / kept < kRoomForLoad;
  if (ratchet_.recovers(pressure.slack, fits && count_ > 0, now_s)) --count_;
  return count_ = std::min(count_, most);
}

int StreamController::update(const Pressure& pressure, const WorkerReading& worker,
                             const StreamSettings& settings, double now_s) {
  constexpr double kOftenWaits = 0.25;
  if (!settings.enabled) return streams_ = first_;
  const int least = std::min(settings.min_streams, settings.max_streams);
  const bool scarce = pressure.over && worker.waited_share > kOftenWaits;
  if (ratchet_.yields(scarce && streams_ < settings.max_streams, now_s)) ++streams_;
  if (ratchet_.recovers(!pressure.over && worker.most_streams_busy<streams_, streams_> least, now_s))
    --streams_;
  return streams_ = std::clamp(streams_, least, settings.max_streams);
}

}  // namespace voxwatch
