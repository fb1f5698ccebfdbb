#include "core/calibration/clock_check.h"

#include <algorithm>

#include "core/calibration/sightings.h"

namespace voxwatch::calibration {
namespace {

// Lengths are in spreads of the picture.
constexpr double kStride = 0.05;
constexpr std::size_t kStretchStrides = 8;
constexpr double kOnPath = 0.03;
constexpr double kNoticeable = 0.015;
constexpr double kExact = 0.007;
constexpr double kNowhere = std::numeric_limits<double>::infinity();

// What the others saw, as this camera would.
std::vector<Curve> expected_trails(Rig rig, int camera) {
  rig.cameras[camera].placed = false;
  const Camera model = rig.models()[camera];
  std::vector<Curve> trails;
  for (const Curve& path : paths_of(gather_sightings(rig))) {
    Curve trail;
    for (const CurvePoint& point : path) {
      if (const auto pixel = model.project(point.at)) {
        trail.push_back(
            {rig.cameras[camera].footage_time_s(point.time_s, pixel->y), {pixel->x, pixel->y, 0}});
      }
    }
    if (trail.size() > 1) trails.push_back(std::move(trail));
  }
  return trails;
}

double miss_px(std::span<const CurvePoint> stretch, const Curve& expected, double slip_s) {
  double sum = 0;
  for (const CurvePoint& point : stretch) {
    const std::optional<Vec3> at = point_on(expected, point.time_s + slip_s);
    if (!at) return kNowhere;
    sum += norm(*at - point.at);
  }
  return sum / static_cast<double>(stretch.size());
}

// Where a trail begins or ends within the stretch, only a slip lays all of the stretch on it, although the
// part that they share is on time.
bool is_partly_on_time(std::span<const CurvePoint> stretch, std::span<const Curve> expected, double near_px) {
  return std::ranges::any_of(expected, [&](const Curve& trail) {
    std::size_t shared = 0;
    for (const CurvePoint& point : stretch) {
      const std::optional<Vec3> at = point_on(trail, point.time_s);
      if (at && norm(*at - point.at) > near_px) return false;
      if (at) ++shared;
    }
    return 2 * shared >= stretch.size();
  });
}

struct Fit {
  double miss_px = kNowhere;
  double slip_s = 0;
};

// Tries each time at which an expected trail passes the middle of the stretch.
Fit best_slip(std::span<const CurvePoint> stretch, std::span<const Curve> expected, double near_px) {
  const CurvePoint& middle = stretch[stretch.size() / 2];
  Fit best;
  for (const Curve& trail : expected) {
    for (std::size_t i = 1; i < trail.size(); ++i) {
      const Vec3 step = trail[i].at - trail[i - 1].at;
      const double along =
          std::clamp(dot(middle.at - trail[i - 1].at, step) / (dot(step, step) + 1e-9), 0.0, 1.0);
      if (norm(trail[i - 1].at + step * along - middle.at) > near_px) continue;
      const double slip_s = std::lerp(trail[i - 1].time_s, trail[i].time_s, along) - middle.time_s;
      if (const double miss = miss_px(stretch, trail, slip_s); miss < best.miss_px) best = {miss, slip_s};
    }
  }
  return best;
}

}  // namespace

double slipped_share(const Rig& rig, int camera) {
  if (rig.placed().size() < 3) return 0;
  const Footage& footage = *rig.cameras[camera].footage;
  const double spread = footage.range.spread;
  const std::vector<Curve> expected = expected_trails(rig, camera);
  // What another trail shows on time is no evidence against the clock: this one only passes the same way.
  const auto shown_on_time = [&](const Curve& own, Vec3 at, double time_s) {
    return std::ranges::any_of(footage.trails, [&](const Curve& other) {
      const std::optional<Vec3> seen = &other == &own ? std::nullopt : point_on(other, time_s);
      return seen && norm(*seen - at) < 2 * kOnPath * spread;
    });
  };
  int tried = 0, steady = 0, slipped = 0, exact = 0;
  for (const Curve& trail : footage.trails) {
    const int explained = steady + slipped;
    int stretches = 0;
    const Curve strides = strides_of(trail, kStride * spread);
    for (std::size_t first = 0; first + kStretchStrides <= strides.size(); first += kStretchStrides) {
      const auto stretch = std::span(strides).subspan(first, kStretchStrides);
      double on_time_px = kNowhere;
      for (const Curve& other : expected) on_time_px = std::min(on_time_px, miss_px(stretch, other, 0));
      if (on_time_px == kNowhere) continue;
      ++stretches;
      if (on_time_px < kExact * spread) ++exact;
      const bool is_off =
          on_time_px > kNoticeable * spread && !is_partly_on_time(stretch, expected, kNoticeable * spread);
      const Fit fit = is_off ? best_slip(stretch, expected, kOnPath * spread) : Fit{};
      if (fit.miss_px < std::min(kOnPath * spread, on_time_px / 3) &&
          std::abs(fit.slip_s) > footage.frame_s) {
        const CurvePoint& middle = stretch[stretch.size() / 2];
        if (!shown_on_time(trail, middle.at, middle.time_s + fit.slip_s)) ++slipped;
      } else if (on_time_px < kOnPath * spread) {
        ++steady;
      }
    }
    if (steady + slipped > explained) tried += stretches;  // else it is of something that the others missed
  }
  // A few stretches lie on some path by chance, and under a wrong lens many do. But none is then exact.
  const double least_share = 2 * exact > steady ? 0.25 : 0.65;
  if (slipped < 3 || slipped + steady < least_share * tried) return 0;
  return static_cast<double>(slipped) / (slipped + steady);
}

}  // namespace voxwatch::calibration
