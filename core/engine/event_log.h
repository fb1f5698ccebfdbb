// Events on their way to whoever runs the engine. Any thread.
#pragma once

#include <format>
#include <mutex>
#include <utility>
#include <vector>

#include "core/engine/engine.h"

namespace voxwatch {

class EventLog {
 public:
  // A fault is always kept; each camera has one at most.
  void add(EventKind kind, std::string text) {
    constexpr std::size_t kMostNotices = 1000;
    const std::scoped_lock lock(mutex_);
    if (kind == EventKind::kNotice && events_.size() >= kMostNotices) {
      ++left_out_;
    } else {
      events_.push_back({kind, std::move(text)});
    }
  }

  std::vector<Event> take() {
    const std::scoped_lock lock(mutex_);
    if (left_out_ > 0) {
      events_.push_back({EventKind::kNotice, std::format("{} more notices", std::exchange(left_out_, 0))});
    }
    return std::exchange(events_, {});
  }

 private:
  std::mutex mutex_;
  std::vector<Event> events_;
  std::size_t left_out_ = 0;
};

}  // namespace voxwatch
