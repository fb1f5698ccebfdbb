// Lets frames onto a worker, the highest rank first, and measures how busy they keep it. With more frames at
// work than cores, each would be slow, the valuable ones too. Any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>

#include "core/engine/play_clock.h"
#include "kernels/common/motion_kernel.h"

namespace voxwatch {

class WorkGate {
 public:
  struct Leave {
    int cores = 0;
    void operator()(WorkGate* gate) const { gate->leave(cores); }
  };
  using Pass = std::unique_ptr<WorkGate, Leave>;

  // A GPU counts as one core, and queues its frames itself: without `limits` nothing waits.
  WorkGate(int cores, bool limits) : cores_(cores), limits_(limits) {}

  // How many cores a frame could keep busy.
  static int cores_for(PictureFormat format) {
    constexpr std::size_t kBytesForCore = 750'000;
    return static_cast<int>(format.bytes() / kBytesForCore);
  }

  [[nodiscard]] Pass enter(Precedence precedence, int cores);
  // Since the last call, in seconds of the whole worker.
  double take_busy_s();

 private:
  struct Waiter {
    int rank = 0, cores = 0;
    bool admitted = false;
    std::condition_variable called;
  };

  void leave(int cores);
  void admit();
  void count_time();

  int cores_;
  bool limits_;
  std::mutex mutex_;
  std::deque<Waiter*> waiting_;
  int frames_ = 0, claimed_cores_ = 0;
  double busy_s_ = 0;
  WallClock::time_point counted_ = WallClock::now();
};

}  // namespace voxwatch
