// The hysteresis of a lever: it yields quickly, recovers only after a calm, and waits long before it tries
// again a recovery that had to be undone, unless the demand has fallen since. The caller gives the time. One
// thread.
#pragma once

#include <limits>

namespace voxwatch {

struct RatchetPace {
  double yield_every_s = 0;
  double calm_s = 0;
  double recover_every_s = 0;
  double after_relapse_s = 0;
};

class Ratchet {
 public:
  explicit Ratchet(RatchetPace pace) : pace_(pace) {}

  // Each is asked at every reading, and is true where the lever must now move.
  bool yields(bool wanted, double now_s) {
    if (!wanted || !has_passed(yielded_s_ + pace_.yield_every_s, now_s)) return false;
    if (recovered_s_ > yielded_s_ && now_s - recovered_s_ < pace_.after_relapse_s)
      barred_until_s_ = now_s + pace_.after_relapse_s;
    yielded_s_ = now_s;
    return true;
  }

  // Without a `demand`, only time lifts the bar.
  bool recovers(bool calm, bool wanted, double now_s, double demand = 0) {
    constexpr double kFallen = 0.7;
    if (!calm) unrest_s_ = now_s;
    const bool barred = now_s < barred_until_s_ && demand >= kFallen * demand_;
    if (!calm || !wanted || barred || !has_passed(unrest_s_ + pace_.calm_s, now_s) ||
        !has_passed(recovered_s_ + pace_.recover_every_s, now_s)) {
      return false;
    }
    recovered_s_ = now_s;
    barred_until_s_ = kNever;
    demand_ = demand;
    return true;
  }

 private:
  static constexpr double kNever = -std::numeric_limits<double>::infinity();

  // Readings come a little early or late.
  static bool has_passed(double time_s, double now_s) { return now_s >= time_s - 0.02; }

  RatchetPace pace_;
  double yielded_s_ = kNever, recovered_s_ = kNever, unrest_s_ = kNever, barred_until_s_ = kNever;
  double demand_ = 0;  // at the last recovery
};

}  // namespace voxwatch
