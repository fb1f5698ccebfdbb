#include "core/site/scaled_camera.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace voxwatch {

bool is_scaled_copy(PictureSize one, PictureSize other) {
  constexpr double kMostStretch = 0.02;  // in a tiny picture a pixel is no rounding
  const double across = 1.0 * one.width * other.height;
  const double misfit = std::abs(across - 1.0 * one.height * other.width);
  // One factor then takes each side of the larger to within a pixel of the smaller's.
  return misfit <= std::max(one.width + one.height, other.width + other.height) &&
         misfit <= kMostStretch * across;
}

std::string scaled_copy_notice(const std::string& source, PictureSize found, PictureSize calibrated) {
  return std::format(
      "{}: its pictures are {} x {}, and are taken for a scaled copy of the camera's size, [{}, {}]; if they "
      "are cropped instead, they need a calibration of their own",
      source, found.width, found.height, calibrated.width, calibrated.height);
}

Vec2 scaled_pixel(Vec2 pixel, PictureSize from, PictureSize to) {
  if (from == to) return pixel;
  // The picture's corner lies half a pixel from the first centre.
  return {(pixel.x + 0.5) * (1.0 * to.width / from.width) - 0.5,
          (pixel.y + 0.5) * (1.0 * to.height / from.height) - 0.5};
}

SiteCamera scaled_to(SiteCamera camera, PictureSize size) {
  const PictureSize from = camera.size.value_or(size);
  const Vec2 stretch{1.0 * size.width / from.width, 1.0 * size.height / from.height};
  const auto stretch_focal = [&](std::optional<Vec2>& focal_px) {
    if (focal_px) focal_px = Vec2{focal_px->x * stretch.x, focal_px->y * stretch.y};
  };
  camera.size = size;
  stretch_focal(camera.focal_px);
  for (TimedPose& pose : camera.poses) stretch_focal(pose.focal_px);
  camera.lens_extras.skew_px *= stretch.x;
  if (camera.centre_px) camera.centre_px = scaled_pixel(*camera.centre_px, from, size);
  for (Polygon& mask : camera.masks) {
    for (Vec2& corner : mask) corner = scaled_pixel(corner, from, size);
  }
  return camera;
}

}  // namespace voxwatch
