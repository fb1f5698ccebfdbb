#include "ui/models/trails.h"

#include <algorithm>

namespace voxwatch::ui {

void Trails::add(const FusionResult& step) {
  std::erase_if(trails_, [&](const auto& entry) {
    return !std::ranges::binary_search(step.tracks, entry.first, {}, &TrackPoint::id);
  });
  for (const TrackPoint& track : step.tracks) {
    Trail& trail = trails_[track.id];
    // The last point follows the track until it is far enough from the one before to be left behind.
    if (trail.size() > 1 && trail.back().time_s - trail[trail.size() - 2].time_s < kSpacingS)
      trail.pop_back();
    trail.push_back({step.time_s, track.position});
    while (step.time_s - trail.front().time_s > kLengthS) trail.pop_front();
  }
}

const Trail& Trails::of(std::uint32_t id) const {
  static const Trail none;
  const auto found = trails_.find(id);
  return found != trails_.end() ? found->second : none;
}

}  // namespace voxwatch::ui
