// How nearly two cameras' rays meet, where it is not known which of their movers are the same. Any thread.
#pragma once

#include <optional>
#include <vector>

#include "core/coverage/recent_motion.h"
#include "core/site/site.h"

namespace voxwatch {

// The movers of one frame, as rays.
struct RayFan {
  struct Ray {
    Vec3 direction;  // at the fan's time, whichever row it was seen in
    Vec3 turn;       // of that, in a second
  };

  double site_time_s = 0;
  Vec3 origin;
  double focal_px = 0;
  std::vector<Ray> rays;
};

// By rising time. Frames with no mover have none.
std::vector<RayFan> ray_fans(const SiteCamera& camera, const std::deque<Glimpse>& glimpses);

struct RayMiss {
  double miss_px = 0;  // by which one camera's ray would have to turn
  Vec3 place;          // where they typically come nearest
};

// Nothing unless both saw movers at the same times, on rays that come together ahead of them.
std::optional<RayMiss> ray_miss(const std::vector<RayFan>& first, const std::vector<RayFan>& second,
                                double tolerance_px);

}  // namespace voxwatch
