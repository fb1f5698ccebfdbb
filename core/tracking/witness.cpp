#include "core/tracking/witness.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace voxwatch {
namespace {

constexpr double kLeastPatienceS = 0.1;
constexpr double kMostPatienceS = 1;
constexpr double kLeastNoisePx = 0.02;
// The noise follows about so many of the latest residuals.
constexpr double kNoiseMemory = 300;

}  // namespace

Witness::Witness(const SiteCamera& camera, const CarvingSettings& carving)
    : moving_(camera.moves() ? std::make_shared<const SiteCamera>(camera) : nullptr),
      site_pose_(camera.calibrated().pose()),
      camera_(camera.calibrated()),
      clock_(camera.clock),
      masks_(camera.masks),
      noise_variance_px2_(carving.tolerance_px * carving.tolerance_px / 9),
      most_variance_px2_(carving.tolerance_px * carving.tolerance_px) {}

bool Witness::retune(const SiteCamera& camera, const CarvingSettings& carving) {
  masks_ = camera.masks;
  most_variance_px2_ = carving.tolerance_px * carving.tolerance_px;
  if (moves() || (camera.camera_from_world == site_pose_.camera_from_world && camera.clock == clock_))
    return false;
  camera_ = camera.calibrated();
  site_pose_ = camera_.pose();
  clock_ = camera.clock;
  return true;
}

void Witness::turn(Vec3 angles) {
  if (moves() || !std::isfinite(norm(angles))) return;
  Pose pose = site_pose_;
  for (Vec3& axis : pose.camera_from_world.rows) {
    const Vec3 swing = cross(axis, angles);
    axis = axis + swing + cross(swing, angles) * 0.5;
  }
  camera_ = camera_.moved_to(pose);
}

double Witness::row_time_s(const SeenFrame& frame, double row) const {
  return clock_.site_time_s(frame.packet().source_time_s, std::clamp(row / camera_.size().height, 0.0, 1.0));
}

void Witness::begin_round(double time_s) {
  now_s_ = time_s;
  has_news_ = false;
}

void Witness::take(std::shared_ptr<const MotionPacket> packet) {
  const double time_s = clock_.frame_time_s(packet->source_time_s);
  if (!frames_.empty()) {
    const double interval_s = time_s - frames_.back().time_s();
    shortest_interval_s_ = std::min(shortest_interval_s_.value_or(interval_s), interval_s);
  }
  // It has one pose at a time, so a camera that moves is heard by its newest frame alone.
  if (!std::exchange(has_news_, true) || moves()) frames_.clear();
  if (moves()) camera_ = moving_->calibrated_at(packet->source_time_s);
  frames_.emplace_back(std::move(packet), time_s);
}

double Witness::patience_s() const {
  return std::clamp(1.5 * shortest_interval_s_.value_or(0), kLeastPatienceS, kMostPatienceS);
}

bool Witness::current() const {
  return !frames_.empty() && !frames_.back().packet().blind() &&
         (has_news_ || now_s_ - frames_.back().time_s() <= patience_s());
}

bool Witness::watches(Vec3 position) const {
  if (!current() || frames_.back().packet().sight != Sight::kWatching) return false;
  const auto pixel = camera_.project(position);
  return pixel && camera_.in_picture(*pixel) &&
         std::ranges::none_of(masks_, [&](const Polygon& mask) { return contains(mask, *pixel); });
}

void Witness::learn_noise(double squared_residuals_px2, double degrees_of_freedom) {
  const double variance =
      (kNoiseMemory * noise_variance_px2_ + squared_residuals_px2) / (kNoiseMemory + degrees_of_freedom);
  noise_variance_px2_ = std::max(std::min(variance, most_variance_px2_), kLeastNoisePx * kLeastNoisePx);
}

}  // namespace voxwatch
