// Coloured points, lines or triangles, ready to be drawn. All are opaque and unlit, which is cheapest to
// draw: fading and shading are in their colours.
#pragma once

#include <QColor>
#include <vector>

#include "core/geometry/box.h"

namespace voxwatch::ui {

struct Vertex {
  Vec3 position;
  QRgb colour;
};

// One, two or three vertices for each shape.
using Shapes = std::vector<Vertex>;

inline void add_line(Shapes& lines, Vec3 from, Vec3 to, const QColor& colour) {
  lines.push_back({from, colour.rgb()});
  lines.push_back({to, colour.rgb()});
}

inline void add_edges(Shapes& lines, const Box& box, const QColor& colour) {
  for (int index = 0; index < 8; ++index) {
    for (const int axis : {1, 2, 4}) {
      if ((index & axis) == 0) add_line(lines, box.corner(index), box.corner(index | axis), colour);
    }
  }
}

}  // namespace voxwatch::ui
