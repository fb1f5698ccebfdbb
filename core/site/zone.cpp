#include "core/site/zone.h"

#include <numbers>

namespace voxwatch {

bool Zone::contains(Vec3 point) const {
  if (point.z < floor_m || point.z > ceiling_m) return false;
  const Vec2 ground{point.x, point.y};
  if (shape == ZoneShape::kCylinder) return norm(ground - centre) <= radius_m;
  if (shape == ZoneShape::kPolygon) return voxwatch::contains(corners, ground);
  return ground.x >= min.x && ground.x <= max.x && ground.y >= min.y && ground.y <= max.y;
}

Polygon Zone::outline() const {
  if (shape == ZoneShape::kPolygon) return corners;
  if (shape == ZoneShape::kBox) return {min, {max.x, min.y}, max, {min.x, max.y}};
  constexpr int kCorners = 48;
  Polygon circle(kCorners);
  for (int i = 0; i < kCorners; ++i) {
    const double angle = 2 * std::numbers::pi * i / kCorners;
    circle[i] = centre + Vec2{std::cos(angle), std::sin(angle)} * radius_m;
  }
  return circle;
}

}  // namespace voxwatch
