#include "core/monitoring/regime_rule.h"

#include <algorithm>

namespace voxwatch {

void RegimeRule::judge(const Regime& regime, double now_s, double hold_s, AlertBook& book) {
  const bool whole = regime.given_up.empty();
  const bool sheds = std::ranges::any_of(regime.cameras, &CameraRegime::shed);
  if (!impaired_.update(!whole, whole, now_s, hold_s)) {
    book.set({.rule = AlertRule::kOverload}, std::nullopt,
             [] { return "Tracking is at full quality again"; });
  } else if (!whole) {
    book.set({.rule = AlertRule::kOverload}, sheds ? AlertLevel::kCritical : AlertLevel::kWarning,
             [&] { return "There is too much work: " + regime.given_up; });
  }
  for (const WorkerRegime& worker : regime.workers) {
    if (!worker.failed) continue;
    book.set({.rule = AlertRule::kWorkerFailed, .zone = worker.name}, AlertLevel::kCritical,
             [&] { return worker.name + " has failed, and the other workers have its cameras"; });
  }
}

}  // namespace voxwatch
