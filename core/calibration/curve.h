// Where one thing went, in a picture (z is 0) or in space. Plain values, for any thread.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "kernels/common/vector.h"

namespace voxwatch::calibration {

struct CurvePoint {
  double time_s = 0;
  Vec3 at;
};

// By rising time, with two points or more.
using Curve = std::vector<CurvePoint>;

inline Vec2 flat(Vec3 point) {
  return {point.x, point.y};
}

// On the line between the two nearest points; nothing outside the curve's time.
std::optional<Vec3> point_on(const Curve& curve, double time_s);
// The same, but it stands still beyond its ends.
Vec3 nearest_in_time(const Curve& curve, double time_s);

// The points at which the curve has gone another `stride`, so that hovering counts once.
Curve strides_of(const Curve& curve, double stride);

// How many of them run at once, on average over the time in which any does.
double crowd_of(std::span<const Curve> curves);

// How far and how fast a set of curves ranges. It is the yardstick for every tolerance.
struct Range {
  Vec3 centre;
  double spread = 0;  // the typical distance from the centre
  double speed = 0;   // typical of the way covered
};

Range range_of(std::span<const Curve> curves);

}  // namespace voxwatch::calibration
