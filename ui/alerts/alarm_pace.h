// When critical alerts may call for the operator: soon after a new one, and now and then while one waits.
// The caller gives the time. One thread.
#pragma once

#include <optional>

namespace voxwatch::ui {

class AlarmPace {
 public:
  static constexpr double kShortestGapS = 3;  // a flock that enters a zone is one alarm
  static constexpr double kReminderS = 30;
  static constexpr double kSnoozeS = 600;

  void note_new_alert() { has_new_ = true; }
  void set_muted(bool muted) { muted_ = muted; }
  void set_snoozed(bool snoozed, double now_s) { wake_s_ = snoozed ? now_s + kSnoozeS : now_s; }
  double snooze_left_s(double now_s) const { return wake_s_ - now_s; }

  // `waiting` says whether any critical alert is open and not acknowledged.
  bool due(double now_s, bool waiting) {
    if (muted_ || now_s < wake_s_) {
      has_new_ = false;
      return false;
    }
    if (!has_new_ && !waiting) return false;
    if (last_s_ && now_s - *last_s_ < (has_new_ ? kShortestGapS : kReminderS)) return false;
    has_new_ = false;
    last_s_ = now_s;
    return true;
  }

 private:
  bool has_new_ = false;
  bool muted_ = false;
  double wake_s_ = 0;
  std::optional<double> last_s_;
};

}  // namespace voxwatch::ui
