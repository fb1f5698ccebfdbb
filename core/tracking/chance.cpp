#include "core/tracking/chance.h"

#include <algorithm>

namespace voxwatch {
namespace {

// A carving tries about e^20 places, and runs thousands of times in an hour.
constexpr double kConvincingNats = 30;
// These two are in units of the calibration's tolerance.
constexpr double kNeighbourhood = 16;
constexpr double kNewPlace = 3;

// Of some stray blob lying within the tolerance of a given pixel near this one.
double surprise_of(const Bearing& bearing, const Witness& witness, double tolerance_px) {
  constexpr double kLeastChance = 1e-7;
  const SeenFrame& frame = witness.frames()[bearing.frame];
  int neighbours = 0;
  frame.for_blobs_near(bearing.pixel, kNeighbourhood * tolerance_px,
                       [&](int blob) { neighbours += frame.explained(blob) ? 0 : 1; });
  const PictureSize size = witness.camera().size();
  const double near = neighbours / (kNeighbourhood * kNeighbourhood);
  const double anywhere =
      static_cast<double>(frame.unexplained()) * 4 * tolerance_px * tolerance_px / size.width / size.height;
  return -std::log(std::clamp(std::max(near, anywhere), kLeastChance, 1.0));
}

}  // namespace

void weigh_against_chance(Track& track, std::span<const Bearing> bearings, std::span<const Witness> witnesses,
                          double tolerance_px) {
  Surprise& surprise = track.surprise;
  const Vec3 place = track.filter.kinematics().position;
  const Vec3 moved = place - surprise.place;
  double nats = 0;
  double moved_px = 0;
  int cameras = 0;
  for (std::size_t i = 0; i < bearings.size(); ++i) {
    const Bearing& bearing = bearings[i];
    if (i > 0 && bearings[i - 1].camera == bearing.camera) continue;
    ++cameras;
    nats += surprise_of(bearing, witnesses[bearing.camera], tolerance_px);
    moved_px +=
        std::hypot(dot(bearing.projection.x_gradient, moved), dot(bearing.projection.y_gradient, moved));
  }
  if (surprise.here == 0 || moved_px > cameras * kNewPlace * tolerance_px) {
    surprise = {surprise.earlier + surprise.here, 0, place};
  }
  surprise.here = std::max(surprise.here, nats);
  track.convincing = surprise.earlier + surprise.here >= kConvincingNats;
}

}  // namespace voxwatch
