// The site's zones in the 3D view.
#pragma once

#include <span>

#include "core/site/zone.h"
#include "core/tracking/fusion_result.h"
#include "ui/scene/shapes.h"

namespace voxwatch::ui {

// Calm while it is empty; that of its alert's level while a track is inside.
QColor zone_colour(const Zone& zone, const FusionResult& step);
// The outline of each zone's floor and ceiling, and posts between them.
void add_zones(Shapes& lines, std::span<const Zone> zones, const FusionResult& step);

}  // namespace voxwatch::ui
