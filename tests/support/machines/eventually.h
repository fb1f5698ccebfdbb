// Waits for what other threads and processes bring about.
#pragma once

#include <chrono>
#include <thread>

namespace voxwatch::testing {

template <class Condition>
bool eventually(Condition holds, std::chrono::seconds patience = std::chrono::seconds(60)) {
  const auto end = std::chrono::steady_clock::now() + patience;
  while (!holds()) {
    if (std::chrono::steady_clock::now() > end) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  return true;
}

}  // namespace voxwatch::testing
