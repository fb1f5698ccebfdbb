#include "core/engine/play_clock.h"

#include <algorithm>
#include <utility>

namespace voxwatch {

double PlayClock::now_s() const {
  const std::scoped_lock lock(mutex_);
  return origin_s_ + (paused_ && !follows_wall_ ? 0 : milliseconds_between(origin_, WallClock::now()) / 1000);
}

bool PlayClock::stands() const {
  const std::scoped_lock lock(mutex_);
  return paused_ && !follows_wall_;
}

void PlayClock::start(double site_time_s) {
  if (follows_wall_) return;
  const std::scoped_lock lock(mutex_);
  origin_s_ = site_time_s;
  origin_ = WallClock::now();
}

void PlayClock::set_paused(bool paused) {
  const std::scoped_lock lock(mutex_);
  const WallClock::time_point now = WallClock::now();
  if (!follows_wall_) {
    if (!paused_) origin_s_ += milliseconds_between(origin_, now) / 1000;
    origin_ = now;
  }
  paused_ = paused;
  changed_.notify_all();
}

void PlayClock::stop() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

bool PlayClock::allow_for(double site_time_s) {
  const std::scoped_lock lock(mutex_);
  const double slip_s =
      origin_s_ + milliseconds_between(origin_, WallClock::now()) / 1000 - site_time_s - kMostLateS;
  if (!paced_ || follows_wall_ || paused_ || slip_s <= 0) return false;
  origin_s_ -= slip_s;
  return std::exchange(slipped_s_, slipped_s_ + slip_s) < 1 && slipped_s_ >= 1;
}

std::optional<WallClock::time_point> PlayClock::wait_until(double site_time_s) {
  constexpr double kLongestSleepS = 3600;  // a longer one could overflow the clock's count
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return stopped_ || !paused_; });
    if (stopped_) return std::nullopt;
    const WallClock::time_point now = WallClock::now();
    const double early_s = paced_ ? site_time_s - origin_s_ - milliseconds_between(origin_, now) / 1000 : 0;
    const WallClock::time_point due =
        now + std::chrono::duration_cast<WallClock::duration>(
                  std::chrono::duration<double>(std::min(early_s, kLongestSleepS)));
    if (due <= now) return due;
    changed_.wait_until(lock, due);
  }
}

bool PlayClock::wait_while_paused() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stopped_ || !paused_; });
  return !stopped_;
}

}  // namespace voxwatch
