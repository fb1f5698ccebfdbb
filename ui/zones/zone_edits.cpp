#include "ui/zones/zone_edits.h"

#include <algorithm>
#include <limits>

#include "core/files/words.h"
#include "core/site/site_values.h"
#include "core/site/zone_check.h"
#include "ui/models/round_steps.h"

namespace voxwatch::ui {
namespace {

// To a tenth of a millimetre, so that sums leave no long tails in the site file.
double tidy(double metres) {
  return std::round(metres * 1e4) / 1e4;
}

Vec2 tidy(Vec2 point) {
  return {tidy(point.x), tidy(point.y)};
}

double distance_to_edge(Vec2 point, Vec2 from, Vec2 to) {
  const Vec2 along = to - from;
  const double share = from == to ? 0 : std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0);
  return norm(point - from - along * share);
}

}  // namespace

Zone new_zone(ZoneShape shape, const Box& volume, std::span<const Zone> others) {
  const Vec3 size = volume.max - volume.min;
  const double reach = tidy(round_step(std::min(size.x, size.y) / 10));
  // Each stands a little aside, so that it hides no earlier one.
  const double aside = reach / 2 * static_cast<double>(others.size() % 5);
  const Vec2 middle =
      rounded_to({volume.min.x + size.x / 2 + aside, volume.min.y + size.y / 2 - aside}, reach / 10);
  Zone zone{.shape = shape, .floor_m = tidy(volume.min.z), .ceiling_m = tidy(volume.max.z)};
  for (int number = 1; zone.name.empty() || std::ranges::count(others, zone.name, &Zone::name) > 0; ++number)
    zone.name = "Zone " + std::to_string(number);
  if (shape == ZoneShape::kBox) {
    zone.min = {-reach, -reach};
    zone.max = {reach, reach};
  } else if (shape == ZoneShape::kCylinder) {
    zone.radius_m = reach;
  } else {
    zone.corners = {{-reach, -reach}, {reach, -reach}, {reach, reach / 2}, {0, reach}, {-reach, reach / 2}};
  }
  return moved_by(zone, middle);
}

Polygon handles_of(const Zone& zone) {
  if (zone.shape != ZoneShape::kCylinder) return zone.outline();
  const Vec2 east{zone.radius_m, 0};
  const Vec2 north{0, zone.radius_m};
  return {zone.centre + east, zone.centre + north, zone.centre - east, zone.centre - north};
}

Zone with_handle_at(Zone zone, std::size_t handle, Vec2 point) {
  if (zone.shape == ZoneShape::kBox) {
    const Vec2 opposite = handles_of(zone)[(handle + 2) % 4];
    zone.min = {std::min(point.x, opposite.x), std::min(point.y, opposite.y)};
    zone.max = {std::max(point.x, opposite.x), std::max(point.y, opposite.y)};
  } else if (zone.shape == ZoneShape::kCylinder) {
    zone.radius_m = tidy(norm(point - zone.centre));
  } else {
    zone.corners[handle] = point;
  }
  return zone;
}

Zone moved_by(Zone zone, Vec2 shift) {
  if (zone.shape == ZoneShape::kBox) {
    zone.min = tidy(zone.min + shift);
    zone.max = tidy(zone.max + shift);
  }
  if (zone.shape == ZoneShape::kCylinder) zone.centre = tidy(zone.centre + shift);
  for (Vec2& corner : zone.corners) corner = tidy(corner + shift);
  return zone;
}

Zone with_new_corner(Zone zone, Vec2 point) {
  Polygon& corners = zone.corners;
  std::size_t nearest = 0;
  double least = std::numeric_limits<double>::max();
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const double distance = distance_to_edge(point, corners[i], corners[(i + 1) % corners.size()]);
    if (distance < least) nearest = i;
    least = std::min(least, distance);
  }
  corners.insert(corners.begin() + static_cast<std::ptrdiff_t>(nearest) + 1, point);
  return zone;
}

Vec2 rounded_to(Vec2 point, double step_m) {
  return tidy(Vec2{std::round(point.x / step_m), std::round(point.y / step_m)} * step_m);
}

std::optional<std::string> flaw_of(std::span<const Zone> zones, std::size_t index) {
  const Zone& zone = zones[index];
  if (zone.name.empty() || zone.name.size() > kLongestNameBytes) return "a name must have 1 to 100 bytes";
  if (std::ranges::count(zones, zone.name, &Zone::name) > 1)
    return "another zone is named " + in_quotes(zone.name);
  if (auto flaw = outline_flaw(zone)) return flaw;
  return height_flaw(zone);
}

}  // namespace voxwatch::ui
