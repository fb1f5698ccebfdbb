#include "core/control/levers.h"

#include <algorithm>
#include <cmath>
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

double DropController::update(const Pressure& pressure, const Room& room, double most, double now_s) {
  constexpr double kYield = 0.1, kRecovery = 0.05;
  // A frame that is dropped has been decoded already.
  if (ratchet_.yields(pressure.over && pressure.limit != Limit::kDecoding && rate_ < most, now_s))
    rate_ += kYield;
  double least = rate_;
  while (least > 0 && room.fits(within(least - kRecovery, 0, 1))) least = within(least - kRecovery, 0, 1);
  if (ratchet_.recovers(pressure.calm, least < rate_, now_s, room.demand)) rate_ = least;
  return rate_ = within(rate_, 0, most);
}

double QualityController::update(const Pressure& pressure, const Room& room, bool short_of_rate,
                                 const QualitySettings& settings, double now_s) {
  if (!settings.enabled) return scale_ = 1;
  const double least = std::min(settings.min_scale, settings.max_scale);
  // A bound that is raised is no recovery from too much work.
  if (scale_ >= std::exchange(most_, settings.max_scale)) scale_ = most_;
  scale_ = within(scale_, least, settings.max_scale);
  const bool helps = pressure.limit == Limit::kProcessing && scale_ > least;
  if (ratchet_.yields(helps && short_of_rate, now_s)) scale_ -= settings.adjustment_rate;
  const double higher = within(scale_ + settings.adjustment_rate, least, settings.max_scale);
  if (ratchet_.recovers(pressure.calm, !short_of_rate && higher > scale_ && room.fits(higher), now_s))
    scale_ = higher;
  return scale_ = within(scale_, least, settings.max_scale);
}

int ShedController::update(const Pressure& pressure, const Room& room, bool spent, int most, int working,
                           double now_s) {
  // The queues take this long to drain after the other levers have moved; and a hiccup is shorter.
  constexpr double kDrainS = 0.45, kHiccupS = 0.15;
  // Shedding only until nothing is lost would leave no time for the next hiccup.
  constexpr double kLoadSought = 0.85, kMostAtOnce = 0.5, kTightS = 1;
  if (!spent) unspent_s_ = now_s;
  if (!pressure.over) bearable_s_ = now_s;
  const bool lasts = now_s - unspent_s_ >= kDrainS && now_s - bearable_s_ >= kHiccupS;
  const bool loses = pressure.losing && lasts;
  if (!room.tight || !spent || count_ == 0 || pressure.limit == Limit::kDecoding) roomy_s_ = now_s;
  const bool yields = ratchet_.yields((loses || now_s - roomy_s_ >= kTightS) && count_ < most, now_s);
  if (yields) {
    roomy_s_ = now_s;
    const double excess = loses ? std::min(1 - kLoadSought * (1 - pressure.lost_share), kMostAtOnce) : 0;
    count_ += std::max(static_cast<int>(std::lround(excess * (working - count_))), 1);
  }
  int fewest = count_;
  while (fewest > 0 && room.fits(fewest - 1)) --fewest;
  if (ratchet_.recovers(pressure.calm && !yields, fewest < count_, now_s, room.demand)) count_ = fewest;
  return count_ = std::min(count_, most);
}

int StreamController::update(const Pressure& pressure, const WorkerReading& worker,
                             const StreamSettings& settings, double now_s) {
  constexpr double kOftenWaits = 0.25;
  if (!settings.enabled) return streams_ = first_;
  const int least = std::min(settings.min_streams, settings.max_streams);
  const bool scarce = pressure.over && worker.waited_share > kOftenWaits;
  if (ratchet_.yields(scarce && streams_ < settings.max_streams, now_s)) ++streams_;
  const bool spare = !pressure.over && worker.most_streams_busy < streams_;
  if (ratchet_.recovers(spare, streams_ > least, now_s)) --streams_;
  return streams_ = std::clamp(streams_, least, settings.max_streams);
}

}  // namespace voxwatch
