// Arranges pictures of any shapes in rows, in their order, all of one height and as large as they can be.
#pragma once

#include <QRect>
#include <span>
#include <vector>

namespace voxwatch::ui {

inline constexpr int kCaptionPx = 20;  // left free above each picture

// An aspect is a width over a height. Gives each picture's place.
std::vector<QRect> arrange_wall(std::span<const double> aspects, QSize wall);

// The width, up to the most, at which a wall of this height has large pictures and little empty room.
int best_wall_width(std::span<const double> aspects, QSize most);

}  // namespace voxwatch::ui
