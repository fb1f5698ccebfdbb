#include "core/monitoring/regime_rule.h"

#include <algorithm>

namespace voxwatch {

void RegimeRule::judge(const Regime& regime, double now_s, double hold_s, AlertBook& book) {
  constexpr double kWorthTelling = 0.2;  // of scale and frames, given up since the last report
  const bool whole = regime.given_up.empty();
  const bool sheds = std::ranges::any_of(regime.cameras, &CameraRegime::shed);
  if (!impaired_.update(!whole, whole, now_s, hold_s)) {
    book.set({.rule = AlertRule::kOverload}, std::nullopt,
             [] { return "Tracking is at full quality again"; });
  } else if (!whole) {
    const AlertCause cause{.rule = AlertRule::kOverload};
    const AlertLevel level = sheds ? AlertLevel::kCritical : AlertLevel::kWarning;
    const double loss = 1 - regime.scale + regime.drop_rate;
    const bool is_new = book.level_of(cause) != level;
    if (is_new || (loss >= told_loss_ + kWorthTelling && now_s - told_s_ >= hold_s)) {
      const auto words = [&] { return "There is too much work: " + regime.given_up; };
      is_new ? book.set(cause, level, words) : book.restate(cause, words());
      told_loss_ = loss;
      told_s_ = now_s;
    }
  }
  for (const WorkerRegime& worker : regime.workers) {
    if (!worker.failed) continue;
    book.set({.rule = AlertRule::kWorkerFailed, .zone = worker.name}, AlertLevel::kCritical,
             [&] { return worker.name + " has failed, and the other workers have its cameras"; });
  }
}

}  // namespace voxwatch
