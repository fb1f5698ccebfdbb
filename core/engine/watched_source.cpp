#include "core/engine/watched_source.h"

namespace voxwatch {

std::optional<Frame> WatchedSource::next(PicturePool* pool) {
  waiting_since_ = WallClock::now();
  try {
    std::optional<Frame> frame = source_->next(pool);
    end_waiting();
    return frame;
  } catch (...) {
    end_waiting();
    throw;
  }
}

double WatchedSource::waiting_s(WallClock::time_point now) const {
  const WallClock::time_point since = waiting_since_;
  return since < now ? milliseconds_between(since, now) / 1000 : 0;
}

void WatchedSource::end_waiting() {
  waiting_since_ = kNotWaiting;
  for (std::string& text : source_->take_notices()) notice(std::move(text));
}

}  // namespace voxwatch
