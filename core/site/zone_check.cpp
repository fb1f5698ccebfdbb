#include "core/site/zone_check.h"

#include <algorithm>
#include <format>

namespace voxwatch {
namespace {

bool lie_on_one_line(const Polygon& corners) {
  const Vec2 first = corners.front();
  const Vec2 along = std::ranges::max(corners, {}, [&](Vec2 corner) { return norm(corner - first); }) - first;
  const Vec2 across{-along.y, along.x};
  return std::ranges::all_of(corners, [&](Vec2 corner) {
    return std::abs(dot(corner - first, across)) <= 1e-7 * dot(along, along);
  });
}

}  // namespace

std::optional<std::string> outline_flaw(const Zone& zone) {
  switch (zone.shape) {
    case ZoneShape::kBox:
      if (zone.min.x >= zone.max.x)
        return std::format("min must be below max, but x runs from {} to {}", zone.min.x, zone.max.x);
      if (zone.min.y >= zone.max.y)
        return std::format("min must be below max, but y runs from {} to {}", zone.min.y, zone.max.y);
      break;
    case ZoneShape::kCylinder:
      if (zone.radius_m <= 0) return std::format("the radius must be above 0, but is {}", zone.radius_m);
      break;
    case ZoneShape::kPolygon:
      if (zone.corners.size() < 3 || zone.corners.size() > kMaxZoneCorners)
        return std::format("an outline needs 3 to {} corners, but has {}", kMaxZoneCorners,
                           zone.corners.size());
      if (lie_on_one_line(zone.corners)) return "the corners lie on one line, and so enclose nothing";
      break;
  }
  return std::nullopt;
}

std::optional<std::string> height_flaw(const Zone& zone) {
  if (zone.floor_m < zone.ceiling_m) return std::nullopt;
  return std::format("the floor must be below the ceiling, but they are at {} and {}", zone.floor_m,
                     zone.ceiling_m);
}

Box bounds_of(const Zone& zone) {
  const Polygon outline = zone.outline();
  const auto [west, east] = std::ranges::minmax(outline, {}, &Vec2::x);
  const auto [south, north] = std::ranges::minmax(outline, {}, &Vec2::y);
  return {{west.x, south.y, zone.floor_m}, {east.x, north.y, zone.ceiling_m}};
}

}  // namespace voxwatch
