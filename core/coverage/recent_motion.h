// What each camera has seen move in the last seconds of a run, without its strays. It takes whichever
// snapshots it is given, is cheap to feed and to copy, and belongs to one thread at a time.
#pragma once

#include <deque>
#include <vector>

#include "core/engine/snapshot.h"

namespace voxwatch {

// A blob that has kept to a straight course through three frames.
struct Mover {
  Vec2 pixel;
  Vec2 velocity;  // in pixels a second of the source's time
};

struct Glimpse {
  double site_time_s = 0, source_time_s = 0;
  Sight sight = Sight::kWatching;
  std::vector<Vec2> points;  // the strongest blobs
};

class RecentMotion {
 public:
  static constexpr double kWindowS = 4;

  struct Seen {
    CameraState state = CameraState::kWaiting;
    std::deque<Glimpse> glimpses;  // oldest first
  };

  void add(const Snapshot& snapshot);
  // In the site's order; none before the first snapshot.
  const std::vector<Seen>& cameras() const { return cameras_; }

 private:
  std::vector<Seen> cameras_;
};

// Those of the glimpse with that index; the first two have none. `width_px` is the picture's.
std::vector<Mover> movers_in(const std::deque<Glimpse>& glimpses, std::size_t index, int width_px);

}  // namespace voxwatch
