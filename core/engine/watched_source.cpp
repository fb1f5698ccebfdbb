#include "core/engine/watched_source.h"

namespace voxwatch {

std::optional<Frame> WatchedSource::next(PicturePool* pool) {
  if (waiting_since_.load() == kNotWaiting) waiting_since_ = WallClock::now();
  try {
    std::optional<Frame> frame = source_->next(pool);
    if (frame || !info().live || source_->link().ended) waiting_since_ = kNotWaiting;
    pass_on_notices();
    return frame;
  } catch (...) {
    waiting_since_ = kNotWaiting;
    pass_on_notices();
    throw;
  }
}

double WatchedSource::waiting_s(WallClock::time_point now) const {
  const WallClock::time_point since = waiting_since_;
  return since < now ? milliseconds_between(since, now) / 1000 : 0;
}

void WatchedSource::pass_on_notices() {
  for (std::string& text : source_->take_notices()) notice(std::move(text));
}

}  // namespace voxwatch
