#include "core/simulation/sighting.h"

#include <algorithm>

namespace voxwatch {

std::optional<Sighting> sight(const Flight& flight, const Camera& camera, const CameraClock& clock,
                              double source_time_s) {
  const double height = camera.size().height;
  const auto at_row = [&](double row) {
    return flight.position(clock.site_time_s(source_time_s, std::clamp(row / height, -1.0, 2.0)));
  };
  auto centre = camera.project_with_gradients(at_row(height / 2));
  if (centre && clock.readout_s == 0) return Sighting{*centre, {}};
  // The row gives the time and the time the row. The shutter far outruns a flyer, so this settles at once.
  for (int i = 0; i < 4 && centre; ++i) centre = camera.project_with_gradients(at_row(centre->pixel.y));
  if (!centre) return std::nullopt;
  const Vec3 step = at_row(centre->pixel.y + 0.5) - at_row(centre->pixel.y - 0.5);
  return Sighting{*centre, {dot(centre->x_gradient, step), dot(centre->y_gradient, step)}};
}

}  // namespace voxwatch
