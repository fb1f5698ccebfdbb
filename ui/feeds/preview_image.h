// Makes a preview fit for a screen. Tracking never sees the result.
#pragma once

#include <QImage>
#include <array>
#include <memory>

#include "core/compute/preview.h"
#include "ui/feeds/feed_look.h"

namespace voxwatch::ui {

// The values at the two ends of a colour map, and that map.
struct Shading {
  int low = 0, high = 255;
  ColourMap colours = ColourMap::kWhiteHot;

  friend bool operator==(const Shading&, const Shading&) = default;
};

// Eight bits are shown as they are. Deeper pictures use little of their range, so they are stretched between
// their lowest and highest values.
Shading shading_of(const Preview& preview, const ThermalLook& look);

// From low to high.
const std::array<QRgb, 256>& colours_of(ColourMap map);

QImage preview_image(const Preview& preview, const Shading& shading);

// Makes each image once, however often it is painted.
class PreviewImage {
 public:
  const QImage& of(const std::shared_ptr<const Preview>& preview, const Shading& shading);

 private:
  std::shared_ptr<const Preview> preview_;
  Shading shading_;
  QImage image_;
};

}  // namespace voxwatch::ui
