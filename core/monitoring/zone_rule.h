// An alert for each track in each zone. It opens in the step in which the track enters, and closes once the
// track has ended, or has stayed outside for the hold time. It goes by site time alone. One thread.
#pragma once

#include <map>
#include <span>

#include "core/monitoring/alert_book.h"
#include "core/tracking/fusion_result.h"

namespace voxwatch {

class ZoneRule {
 public:
  void judge(const FusionResult& step, std::span<const Zone> zones, double hold_s, AlertBook& book);

 private:
  std::map<AlertCause, double> last_inside_s_;
};

}  // namespace voxwatch
