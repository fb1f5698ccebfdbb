#include "core/calibration/curve.h"

#include <algorithm>

#include "core/geometry/quantile.h"

namespace voxwatch::calibration {
namespace {

Range range_by_strides(std::span<const Curve> curves, double stride) {
  std::vector<double> xs, ys, zs, speeds;
  for (const Curve& curve : curves) {
    const Curve steps = strides_of(curve, stride);
    for (std::size_t i = 1; i < steps.size(); ++i) {
      xs.push_back(steps[i].at.x);
      ys.push_back(steps[i].at.y);
      zs.push_back(steps[i].at.z);
      speeds.push_back(norm(steps[i].at - steps[i - 1].at) / (steps[i].time_s - steps[i - 1].time_s));
    }
  }
  const Vec3 centre{median(xs), median(ys), median(zs)};
  std::vector<double> distances(xs.size());
  for (std::size_t i = 0; i < xs.size(); ++i) distances[i] = norm(Vec3{xs[i], ys[i], zs[i]} - centre);
  return {centre, quantile(distances, 0.65), median(speeds)};
}

}  // namespace

Vec3 nearest_in_time(const Curve& curve, double time_s) {
  const auto after = std::ranges::upper_bound(curve, time_s, {}, &CurvePoint::time_s);
  if (after == curve.begin()) return curve.front().at;
  if (after == curve.end()) return curve.back().at;
  const CurvePoint& before = *std::prev(after);
  return before.at + (after->at - before.at) * ((time_s - before.time_s) / (after->time_s - before.time_s));
}

std::optional<Vec3> point_on(const Curve& curve, double time_s) {
  if (time_s < curve.front().time_s || time_s > curve.back().time_s) return std::nullopt;
  return nearest_in_time(curve, time_s);
}

Curve strides_of(const Curve& curve, double stride) {
  Curve kept;
  for (const CurvePoint& point : curve) {
    if (kept.empty() || norm(point.at - kept.back().at) > stride) kept.push_back(point);
  }
  return kept;
}

double crowd_of(std::span<const Curve> curves) {
  std::vector<std::pair<double, double>> spans;
  spans.reserve(curves.size());
  for (const Curve& curve : curves) spans.emplace_back(curve.front().time_s, curve.back().time_s);
  std::ranges::sort(spans);
  double all_s = 0, any_s = 0, until_s = spans.empty() ? 0 : spans.front().first;
  for (const auto& [first_s, last_s] : spans) {
    all_s += last_s - first_s;
    any_s += std::max(0.0, last_s - std::max(first_s, until_s));
    until_s = std::max(until_s, last_s);
  }
  return any_s > 0 ? all_s / any_s : 0;
}

Range range_of(std::span<const Curve> curves) {
  Range range = range_by_strides(curves, 0);
  // The first spread is too small where the flyer mostly hovers.
  for (int pass = 0; pass < 3; ++pass) {
    const Range wider = range_by_strides(curves, 0.1 * range.spread);
    if (wider.spread > 0) range = wider;
  }
  return range;
}

}  // namespace voxwatch::calibration
