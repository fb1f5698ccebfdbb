// Says that work is being given up, and that a worker has failed. One thread.
#pragma once

#include "core/control/regime.h"
#include "core/monitoring/alert_book.h"
#include "core/monitoring/hysteresis.h"

namespace voxwatch {

class RegimeRule {
 public:
  void judge(const Regime& regime, double now_s, double hold_s, AlertBook& book);

 private:
  Hysteresis impaired_;
  double told_loss_ = 0, told_s_ = 0;  // of the open alert's last report
};

}  // namespace voxwatch
