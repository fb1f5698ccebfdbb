// Holds the readers of files to site time: paused, paced like cameras, or not at all. Any thread.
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
  explicit PlayClock(bool paced) : paced_(paced) {}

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

 private:
  bool paced_;
  std::mutex mutex_;
  std::condition_variable changed_;
  double origin_s_ = 0;  // the site time at `origin_`
  WallClock::time_point origin_;
  double slipped_s_ = 0;
  bool paused_ = false;
  bool stopped_ = false;
};

}  // namespace voxwatch
