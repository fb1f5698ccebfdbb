// A named part of the world, in which a track raises an alert: an outline on the ground and a band of
// heights.
#pragma once

#include <cstdint>
#include <string>

#include "core/geometry/polygon.h"

namespace voxwatch {

enum class ZoneShape : std::uint8_t { kBox, kCylinder, kPolygon };
enum class AlertLevel : std::uint8_t { kWarning, kCritical };

// In metres, along the world's axes.
struct Zone {
  std::string name;
  ZoneShape shape = ZoneShape::kBox;
  Vec2 min, max;  // of a box
  Vec2 centre;    // of a cylinder
  double radius_m = 0;
  Polygon corners;  // of a polygon
  double floor_m = 0, ceiling_m = 0;
  AlertLevel level = AlertLevel::kWarning;

  bool contains(Vec3 point) const;
  // For drawing: a cylinder's has many corners.
  Polygon outline() const;

  friend bool operator==(const Zone&, const Zone&) = default;
};

}  // namespace voxwatch
