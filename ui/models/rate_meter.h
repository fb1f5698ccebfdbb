// How fast a count grows, from readings that the GUI takes at uneven times. One thread.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

namespace voxwatch::ui {

class RateMeter {
 public:
  explicit RateMeter(double window_s) : window_s_(window_s) {}

  // `counted_s` is when the count was true, by the engine's clock; `read_s` is now, by the reader's.
  void add(std::int64_t count, double counted_s, double read_s);
  void clear() { readings_.clear(); }

  // Nothing until the readings span half the window. It falls to zero where the count stands still.
  std::optional<double> per_s() const;

 private:
  struct Reading {
    std::int64_t count;
    double counted_s, read_s;
  };

  double window_s_;
  std::deque<Reading> readings_;
};

}  // namespace voxwatch::ui
