#include "core/coverage/recent_motion.h"

#include <algorithm>
#include <functional>
#include <optional>

namespace voxwatch {
namespace {

std::vector<Vec2> strongest_points(const std::vector<Blob>& blobs) {
  constexpr std::size_t kMostPoints = 16;
  std::vector<Blob> strongest(std::min(blobs.size(), kMostPoints));
  std::ranges::partial_sort_copy(blobs, strongest, std::greater(), &Blob::sigmas, &Blob::sigmas);
  std::vector<Vec2> points;
  points.reserve(strongest.size());
  for (const Blob& blob : strongest) points.push_back({blob.centre_px.x, blob.centre_px.y});
  return points;
}

std::optional<Vec2> nearest_within(const std::vector<Vec2>& points, Vec2 wanted, double reach_px) {
  const auto nearest = std::ranges::min_element(points, {}, [&](Vec2 point) { return norm(point - wanted); });
  return nearest != points.end() && norm(*nearest - wanted) <= reach_px ? std::optional(*nearest)
                                                                        : std::nullopt;
}

}  // namespace

void RecentMotion::add(const Snapshot& snapshot) {
  cameras_.resize(snapshot.cameras.size());
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const CameraStatus& status = snapshot.cameras[i];
    std::deque<Glimpse>& glimpses = cameras_[i].glimpses;
    cameras_[i].state = status.state;
    if (status.motion &&
        (glimpses.empty() || status.motion->source_time_s != glimpses.back().source_time_s)) {
      glimpses.push_back({status.last_frame_time_s, status.motion->source_time_s, status.motion->sight,
                          strongest_points(status.motion->blobs)});
    }
    while (!glimpses.empty() && glimpses.front().site_time_s < snapshot.fusion.time_s - kWindowS)
      glimpses.pop_front();
  }
}

std::vector<Mover> movers_in(const std::deque<Glimpse>& glimpses, std::size_t index, int width_px) {
  constexpr double kWidthsPerS = 1;
  constexpr double kLongestStep = 0.1;  // of the width; further than that, strays line up by chance
  constexpr double kJitterPx = 2, kSwerve = 0.25;
  std::vector<Mover> movers;
  if (index < 2) return movers;
  const Glimpse &now = glimpses[index], &before = glimpses[index - 1], &first = glimpses[index - 2];
  const double step_s = now.source_time_s - before.source_time_s;
  if (step_s <= 0) return movers;
  const double reach_px = kJitterPx + width_px * std::min(kWidthsPerS * step_s, kLongestStep);
  for (const Vec2 point : now.points) {
    const auto earlier = nearest_within(before.points, point, reach_px);
    if (!earlier) continue;
    const Vec2 velocity = (point - *earlier) * (1 / step_s);
    const Vec2 back = velocity * (first.source_time_s - before.source_time_s);
    const double slack_px = kJitterPx + kSwerve * norm(back);
    if (const auto start = nearest_within(first.points, *earlier + back, slack_px))
      movers.push_back({point, (point - *start) * (1 / (now.source_time_s - first.source_time_s))});
  }
  return movers;
}

}  // namespace voxwatch
