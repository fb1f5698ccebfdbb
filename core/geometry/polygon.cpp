#include "core/geometry/polygon.h"

#include <algorithm>

namespace voxwatch {

std::vector<double> crossings(const Polygon& polygon, double y) {
  std::vector<double> found;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec2 a = polygon[i];
    const Vec2 b = polygon[(i + 1) % polygon.size()];
    if ((a.y <= y) != (b.y <= y)) found.push_back(a.x + (y - a.y) * (b.x - a.x) / (b.y - a.y));
  }
  std::ranges::sort(found);
  return found;
}

bool contains(const Polygon& polygon, Vec2 point) {
  return std::ranges::count_if(crossings(polygon, point.y), [&](double x) { return x <= point.x; }) % 2 == 1;
}

}  // namespace voxwatch
