// Keeps an alert from flickering, in value and in time. The caller gives the time. One thread.
#pragma once

#include <optional>

namespace voxwatch {

class Hysteresis {
 public:
  // Turns on once `bad` has held for `hold_s` without a break, and off once `good` has. A value between
  // the two limits is neither, and changes nothing.
  bool update(bool bad, bool good, double now_s, double hold_s) {
    if (on_ ? !good : !bad) {
      since_s_.reset();
    } else if (now_s - since_s_.value_or(now_s) >= hold_s) {
      on_ = !on_;
      since_s_.reset();
    } else if (!since_s_) {
      since_s_ = now_s;
    }
    return on_;
  }

 private:
  bool on_ = false;
  std::optional<double> since_s_;
};

}  // namespace voxwatch
