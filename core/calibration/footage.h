// All that self-calibration keeps of one camera's source: the trails of what moved in its picture.
// Immutable once made, so any thread may read it.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/calibration/curve.h"
#include "kernels/common/picture_view.h"

namespace voxwatch::calibration {

struct FramePoints {
  double source_time_s = 0;
  std::vector<Vec2> points;
};

struct Footage {
  PictureSize size;
  double start_s = 0;  // the source time from which the trails' times count
  double frame_s = 0;
  double jitter_px = 0;  // of one detection
  std::vector<Curve> trails;
  Range range;
};

// Links detections from frame to frame. Strays, and things that only sway, leave no trail.
Footage follow(std::span<const FramePoints> frames, PictureSize size);

// Flipped from left to right.
Footage mirrored(Footage footage);

struct Glimpse {
  double time_s = 0;
  Vec2 pixel;
  Vec2 velocity;  // in pixels a second
};

// From a parabola through the points within `reach_s`. Nothing where they do not lie on both sides.
std::optional<Glimpse> glimpse_of(const Curve& trail, double time_s, double reach_s);

}  // namespace voxwatch::calibration
