#include "core/tracking/chance.h"

#include <algorithm>
#include <numbers>
#include <utility>

#include "core/geometry/camera_axes.h"

namespace voxwatch {
namespace {

// A carving tries about e^20 places, and runs thousands of times in an hour.
constexpr double kConvincingNats = 30;
// These two are in units of the calibration's tolerance.
constexpr double kNeighbourhood = 16;
constexpr double kNewPlace = 3;
// That a camera shows an object. It is low, as silence is weak evidence.
constexpr double kShownChance = 0.5;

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

// Of blobs like this one that belong to something else, in a square pixel.
double stray_density(const Bearing& bearing, const Witness& witness, const Settings& settings) {
  const SeenFrame& frame = witness.frames()[bearing.frame];
  const double reach_px = kNeighbourhood * settings.carving.tolerance_px;
  int neighbours = 0;
  frame.for_blobs_near(bearing.pixel, reach_px,
                       [&](int blob) { neighbours += blob == bearing.blob || frame.weak(blob) ? 0 : 1; });
  const PictureSize size = witness.camera().size();
  const double sigmas = frame.sigmas(bearing.blob);
  // The normal density, over that of a faint object's strength. One neighbour is no crowd.
  const double noise = settings.faint.enabled ? 1.6 * std::exp(-sigmas * sigmas / 2) : 0;
  const double strays = std::max((neighbours - 1) / (4 * reach_px * reach_px),
                                 static_cast<double>(frame.blobs().size()) / size.width / size.height);
  // Leaves and rain make many more weak blobs than are listed.
  constexpr double kWeakForListed = 10;
  return std::max(noise, bearing.weak && !settings.faint.enabled ? kWeakForListed * strays : strays);
}

double nats_of(const Bearing& bearing, const Witness& witness, const Settings& settings) {
  const double variance_px2 = witness.noise_variance_px2() + bearing.blur_px * bearing.blur_px;
  const double density =
      std::exp(-bearing.squared_residual_px2 / (2 * variance_px2)) / (2 * std::numbers::pi * variance_px2);
  // Or else the camera missed it, and this blob is a stray.
  return std::log(1 - kShownChance + kShownChance * density / stray_density(bearing, witness, settings));
}

// A ratio of e^n comes about by chance at most once in e^n tries.
double nats_needed(const Settings& settings) {
  constexpr double kPriorsInVolume = 64;  // a new track's prior is a tenth of its distance wide
  return std::log(kPriorsInVolume * 3600 * settings.system.target_fps /
                  settings.tracking.false_alarms_per_hour);
}

}  // namespace

double nats_for_object(const Filter& prior, const BearingFit& fit, std::span<const Bearing> bearings,
                       int silent, std::span<const Witness> witnesses, const Settings& settings) {
  double nats = silent * std::log(1 - kShownChance);
  if (bearings.empty()) return nats;
  for (const Bearing& bearing : bearings) nats += nats_of(bearing, witnesses[bearing.camera], settings);
  // The fit was free to choose among all places that the prior allowed.
  const Mat3 spread = prior.position_covariance();
  const double freedom = std::log(determinant(Mat3::identity() + spread * fit.evidence.information[0]));
  return nats -
         (freedom + squared_sigmas(fit.evidence.guess.position - prior.kinematics().position, spread)) / 2;
}

void weigh_against_chance(Track& track, std::span<const Bearing> bearings, std::span<const Witness> witnesses,
                          const Settings& settings) {
  const double tolerance_px = settings.carving.tolerance_px;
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
    const Witness& witness = witnesses[bearing.camera];
    nats += settings.faint.enabled ? nats_of(bearing, witness, settings)
                                   : surprise_of(bearing, witness, tolerance_px);
    moved_px +=
        std::hypot(dot(bearing.projection.x_gradient, moved), dot(bearing.projection.y_gradient, moved));
  }
  if (surprise.here == 0 || moved_px > cameras * kNewPlace * tolerance_px) {
    surprise.earlier += std::exchange(surprise.here, 0);
    surprise.place = place;
  }
  surprise.here = std::max(surprise.here, nats);
  // Leaves flicker, so one frame shows only some of the places where they may agree.
  track.convincing = surprise.earlier + surprise.here >= (track.often_doubtful() ? 2 : 1) * kConvincingNats &&
                     surprise.against_noise >= nats_needed(settings);
}

}  // namespace voxwatch
