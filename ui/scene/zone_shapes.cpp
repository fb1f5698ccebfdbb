#include "ui/scene/zone_shapes.h"

#include <algorithm>

#include "ui/theme/theme.h"

namespace voxwatch::ui {

QColor zone_colour(const Zone& zone, const FusionResult& step) {
  const auto inside = [&](const TrackPoint& track) { return zone.contains(track.position); };
  if (std::ranges::none_of(step.tracks, inside)) return theme().healthy;
  return zone.level == AlertLevel::kCritical ? theme().fault : theme().warning;
}

void add_zones(Shapes& lines, std::span<const Zone> zones, const FusionResult& step) {
  constexpr std::size_t kPostsOfCylinder = 8;
  for (const Zone& zone : zones) {
    const QColor colour = zone_colour(zone, step);
    const Polygon outline = zone.outline();
    const std::size_t post_spacing =
        zone.shape == ZoneShape::kCylinder ? outline.size() / kPostsOfCylinder : 1;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vec2 from = outline[i];
      const Vec2 to = outline[(i + 1) % outline.size()];
      for (const double z : {zone.floor_m, zone.ceiling_m})
        add_line(lines, {from.x, from.y, z}, {to.x, to.y, z}, colour);
      if (i % post_spacing != 0) continue;
      add_line(lines, {from.x, from.y, zone.floor_m}, {from.x, from.y, zone.ceiling_m},
               mixed(theme().well, colour, 0.5));
    }
  }
}

}  // namespace voxwatch::ui
