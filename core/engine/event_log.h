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
  // For a log that takes a run's alerts as well.
  static constexpr std::size_t kRoomForAlerts = 20'000;

  // Beyond `room` events that nobody has taken, the rest are only counted.
  explicit EventLog(std::size_t room = 1000) : room_(room) {}

  // A fault is always kept; each camera has one at most.
  void add(Event event) {
    const std::scoped_lock lock(mutex_);
    if (event.is_fault() || events_.size() < room_) {
      events_.push_back(std::move(event));
    } else {
      ++left_out_;
    }
  }
  void add(EventKind kind, std::string text) { add({kind, std::move(text)}); }

  std::vector<Event> take() {
    const std::scoped_lock lock(mutex_);
    if (left_out_ > 0) {
      events_.push_back({EventKind::kNotice, std::format("{} more notices", std::exchange(left_out_, 0))});
    }
    return std::exchange(events_, {});
  }

 private:
  std::size_t room_;
  std::mutex mutex_;
  std::vector<Event> events_;
  std::size_t left_out_ = 0;
};

}  // namespace voxwatch
