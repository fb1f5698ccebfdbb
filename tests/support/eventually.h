// Waits for what other threads and processes bring about, for longer than a busy machine needs.
#pragma once

#include <chrono>
#include <thread>

namespace voxwatch::testing {

template <class Condition>
bool eventually(Condition holds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return true;
}

}  // namespace voxwatch::testing
