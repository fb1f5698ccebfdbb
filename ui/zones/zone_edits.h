// What the mouse and the buttons do to a zone, in metres on the ground. Any thread.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/geometry/box.h"
#include "core/site/zone.h"

namespace voxwatch::ui {

// In the middle of the volume and as high, with a name that none of the others has.
Zone new_zone(ZoneShape shape, const Box& volume, std::span<const Zone> others);

// The corners of a box or a polygon; four points on a cylinder's rim.
Polygon handles_of(const Zone& zone);
Zone with_handle_at(Zone zone, std::size_t handle, Vec2 point);
Zone moved_by(Zone zone, Vec2 shift);
// For a polygon. It goes into the nearest edge.
Zone with_new_corner(Zone zone, Vec2 point);

Vec2 rounded_to(Vec2 point, double step_m);

// Why a site file could not hold zones[index]; nothing where it could.
std::optional<std::string> flaw_of(std::span<const Zone> zones, std::size_t index);

}  // namespace voxwatch::ui
