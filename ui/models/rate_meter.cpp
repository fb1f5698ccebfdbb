#include "ui/models/rate_meter.h"

#include <algorithm>

namespace voxwatch::ui {

void RateMeter::add(std::int64_t count, double counted_s, double read_s) {
  readings_.push_back({count, counted_s, read_s});
  while (readings_.size() > 2 && read_s - readings_[1].read_s >= window_s_) readings_.pop_front();
}

std::optional<double> RateMeter::per_s() const {
  if (readings_.empty()) return std::nullopt;
  const Reading& first = readings_.front();
  const Reading& last = readings_.back();
  const double read_span_s = last.read_s - first.read_s;
  if (read_span_s < window_s_ / 2) return std::nullopt;
  // The engine's times are free of the reader's jitter, but stand still in a stall: then the reader's count.
  const double span_s = std::max(last.counted_s - first.counted_s, 0.75 * read_span_s);
  return static_cast<double>(last.count - first.count) / span_s;
}

}  // namespace voxwatch::ui
