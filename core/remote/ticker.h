// A thread that does one thing again and again, until it is destroyed.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace voxwatch::remote {

// `tick` must not throw.
template <class Tick>
std::jthread every(std::chrono::milliseconds interval, const Tick& tick) {
  return std::jthread([interval, tick](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any stopped;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) {
      const auto next = std::chrono::steady_clock::now() + interval;
      tick();
      stopped.wait_until(lock, stop, next, [] { return false; });
    }
  });
}

}  // namespace voxwatch::remote
