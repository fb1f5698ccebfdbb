// An outline in a picture, in pixels. Its last corner joins its first; the even-odd rule gives its inside.
#pragma once

#include <vector>

#include "kernels/common/vector.h"

namespace voxwatch {

using Polygon = std::vector<Vec2>;

// Where the outline crosses the row at height y, from left to right. Each pair encloses a part of the inside.
std::vector<double> crossings(const Polygon& polygon, double y);

bool contains(const Polygon& polygon, Vec2 point);

}  // namespace voxwatch
