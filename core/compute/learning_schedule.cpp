#include "core/compute/learning_schedule.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace voxwatch {
namespace {

// The mean square of a normal value that is clipped at `sigmas`.
double clipped_variance(double sigmas) {
  const double outside = std::erfc(sigmas / std::numbers::sqrt2);
  const double density = std::exp(-sigmas * sigmas / 2) / std::sqrt(2 * std::numbers::pi);
  return 1 - (1 - sigmas * sigmas) * outside - 2 * sigmas * density;
}

double error_after(double error, double rate) {
  return (1 - rate) * (1 - rate) * error + rate * rate;
}

// What rounding one step to whole counts adds. It shapes only the first seconds, so a usual noise will do.
double dither_error(double rate, const MotionRule& rule) {
  const double noise = 4 * (rule.max_value + 1) / 256.0;
  return std::min(0.8 * rate * noise, 1 / 6.0) / (noise * noise);
}

}  // namespace

void LearningSchedule::rescale(bool finer) {
  constexpr std::int64_t kFramesInGuess = 4;
  variance_lost_ = std::max<std::int64_t>(age_ - kFramesInGuess, 0);
  variance_error_ = std::max(variance_error_, 1.0 / kFramesInGuess);
  if (!finer) return;
  background_lost_ = age_ - 1;
  background_error_ = 1;
}

void LearningSchedule::advance(const MotionSettings& settings, Lesson lesson, MotionRule& rule) {
  // The first difference has no noise to be clipped by.
  constexpr float kNoClip = 1e9F;
  // A noise that is itself estimated fattens the tail, as in Student's t. At 3.5 sigma, this much more
  // variance for each degree of freedom gives the normal tail back.
  constexpr double kStudent = (3.5 * 3.5 + 1) / 2;

  // The count seeds the dither, and must not come round to 0.
  rule.frame = age_ == 0 ? 0 : static_cast<std::uint32_t>((age_ - 1) % UINT32_MAX + 1);
  rule.clip_sigma = age_ == 1 ? kNoClip : static_cast<float>(settings.clip_sigma);
  // A young background adds its own noise to each difference, and less with every frame.
  const double excess = 1 + background_error_;
  rule.square_weight =
      static_cast<float>(1 / (excess * (age_ == 1 ? 1 : clipped_variance(settings.clip_sigma))));
  rule.variance_weight =
      static_cast<float>(excess * (1 + kStudent * variance_error_ / (kTileSide * kTileSide)));
  if (age_ > 0 && lesson == Lesson::kNothing) return;

  if (age_ > 0) {
    // Until the learning rate takes over, the model is the plain mean of all frames so far.
    const double background_rate =
        std::max(settings.learning_rate, 1 / static_cast<double>(age_ - background_lost_ + 1));
    const double variance_rate =
        lesson == Lesson::kBackground
            ? 0
            : std::max(settings.learning_rate, 1 / static_cast<double>(age_ - variance_lost_));
    rule.rate_q10 = static_cast<int>(std::lround(std::min(background_rate, 0.5) * 1024));
    rule.variance_rate = static_cast<float>(variance_rate);
    background_error_ = error_after(background_error_, background_rate) + dither_error(background_rate, rule);
    variance_error_ = error_after(variance_error_, variance_rate);
  }
  ++age_;
}

}  // namespace voxwatch
