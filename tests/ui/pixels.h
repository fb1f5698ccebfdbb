// Counts what a screenshot shows.
#pragma once

#include <QColor>
#include <QImage>
#include <cstdlib>

namespace voxwatch::testing {

template <typename Test>
int count_pixels(const QImage& image, const QRect& area, Test passes) {
  const QRect inside = area & image.rect();
  int count = 0;
  for (int y = inside.top(); y <= inside.bottom(); ++y) {
    for (int x = inside.left(); x <= inside.right(); ++x) count += passes(image.pixel(x, y)) ? 1 : 0;
  }
  return count;
}

// Smooth edges blend, so a colour is matched loosely.
inline int count_colour(const QImage& image, const QRect& area, const QColor& colour) {
  return count_pixels(image, area, [wanted = colour.rgb()](QRgb pixel) {
    return std::abs(qRed(pixel) - qRed(wanted)) + std::abs(qGreen(pixel) - qGreen(wanted)) +
               std::abs(qBlue(pixel) - qBlue(wanted)) <
           30;
  });
}

inline QRect around(QPoint centre, int reach_px) {
  return QRect(centre, centre).adjusted(-reach_px, -reach_px, reach_px, reach_px);
}

}  // namespace voxwatch::testing
