// Where a flyer falls in one frame, given that each row is exposed at its own time. A pure function.
#pragma once

#include <optional>

#include "core/geometry/camera.h"
#include "core/simulation/flight.h"

namespace voxwatch {

struct Sighting {
  Projection centre;  // at the time of the row that it falls on
  Vec2 skew;          // how far it moves, in pixels, from one row's exposure to the next
};

// Nothing behind the camera or beyond its lens's radius. The centre may lie outside the picture.
std::optional<Sighting> sight(const Flight& flight, const Camera& camera, const CameraClock& clock,
                              double source_time_s);

}  // namespace voxwatch
