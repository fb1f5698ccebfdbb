// How well a rig would see an object, place by place. Nothing is taken to stand in the way, and masks are not
// counted. Deterministic; any thread.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/geometry/box.h"
#include "core/geometry/camera.h"

namespace voxwatch {

struct Target {
  double size_m = 0.5;
  double error_px = 0.5;  // of each coordinate of a detection, with the calibration's share
};

struct Coverage {
  int cameras = 0;  // in which the object is a pixel wide or more
  // Its width in the second best picture, since a position takes two; 0 where fewer have it in view.
  double pixels_on_target = 0;
  // The root mean square of one step's triangulation, before any filter; nothing where there is none.
  std::optional<double> error_m;
};

Coverage coverage_at(std::span<const Camera> cameras, Vec3 point, const Target& target);

// A level cut through a box.
struct CoverageSlice {
  Box box;
  int columns = 0, rows = 0;
  std::vector<Coverage> cells;  // x runs fastest, from the least corner
};

// The cells are about square, with `side` of them along the longer edge.
CoverageSlice coverage_slice(std::span<const Camera> cameras, const Box& box, double height_m,
                             const Target& target, int side);

struct CoverageSummary {
  double share = 0;  // of the box, in which the object has a position; the rest is over that part
  double median_pixels = 0;
  double median_error_m = 0, p95_error_m = 0;
};

CoverageSummary coverage_summary(std::span<const Camera> cameras, const Box& box, const Target& target);

// For each two cameras, the share of the box that both have in view. The diagonal has each one's own.
std::vector<std::vector<double>> shared_views(std::span<const Camera> cameras, const Box& box);

}  // namespace voxwatch
