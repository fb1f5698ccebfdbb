#include "core/engine/work_gate.h"

#include <algorithm>
#include <utility>

namespace voxwatch {

WorkGate::Pass WorkGate::enter(Precedence precedence, int cores) {
  std::unique_lock lock(mutex_);
  Waiter waiter{precedence.rank, std::clamp(cores, 1, cores_)};
  waiting_.insert(
      std::ranges::find_if(
          waiting_, [&](const Waiter* other) { return precedence.overtakes && other->rank < waiter.rank; }),
      &waiter);
  admit();
  waiter.called.wait(lock, [&] { return waiter.admitted; });
  return {this, Leave{waiter.cores}};
}

double WorkGate::take_busy_s() {
  const std::scoped_lock lock(mutex_);
  count_time();
  return std::exchange(busy_s_, 0);
}

void WorkGate::leave(int cores) {
  const std::scoped_lock lock(mutex_);
  count_time();
  --frames_;
  claimed_cores_ -= cores;
  admit();
}

// Cores are claimed several times over, as a frame has parts that use only one.
void WorkGate::admit() {
  constexpr int kClaims = 6;
  count_time();
  while (!waiting_.empty() && (!limits_ || (frames_ < cores_ && claimed_cores_ < kClaims * cores_))) {
    Waiter* next = waiting_.front();
    waiting_.pop_front();
    ++frames_;
    claimed_cores_ += next->cores;
    next->admitted = true;
    next->called.notify_one();
  }
}

void WorkGate::count_time() {
  const WallClock::time_point now = WallClock::now();
  busy_s_ += milliseconds_between(std::exchange(counted_, now), now) / 1000 *
             std::min(claimed_cores_, cores_) / cores_;
}

}  // namespace voxwatch
