// Holds the readers of files to site time: paused, paced like cameras, or not at all. Where there are real
// cameras it is the wall's clock, which neither stands nor slips. Any thread.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace voxwatch {

using WallClock = std::chrono::steady_clock;

inline double milliseconds_between(WallClock::time_point from, WallClock::time_point to) {
  return std::chrono::duration<double, std::milli>(to - from).count();
}

class PlayClock {
 public:
  // A reader that is further behind makes the clock slip.
  static constexpr double kMostLateS = 0.07;

  // `wall_origin` is site time 0 for real cameras.
  explicit PlayClock(bool paced, std::optional<WallClock::time_point> wall_origin = std::nullopt)
      : paced_(paced),
        follows_wall_(wall_origin.has_value()),
        origin_(wall_origin.value_or(WallClock::time_point{})) {}

  bool follows_wall() const { return follows_wall_; }
  double now_s() const;
  bool stands() const;

  // That site time is now.
  void start(double site_time_s);
  void set_paused(bool paused);
  void stop();

  // For a reader that has only now decoded that time. Where it is well behind, the clock slips: playing all
  // files slower keeps them in step, which letting the quick ones run on and drop would not. True once, when
  // the slips add up to a second.
  bool allow_for(double site_time_s);

  // Waits until that site time is due and the clock runs, and returns when it fell due: a reader that cannot
  // keep up must not look punctual. Nothing once the clock has been stopped.
  std::optional<WallClock::time_point> wait_until(double site_time_s);
  // False once the clock has been stopped.
  bool wait_while_paused();

 private:
  bool paced_;
  bool follows_wall_;
  mutable std::mutex mutex_;
  std::condition_variable changed_;
  double origin_s_ = 0;  // the site time at `origin_`
  WallClock::time_point origin_;
  double slipped_s_ = 0;
  bool paused_ = false;
  bool stopped_ = false;
};

}  // namespace voxwatch
