// How fast a camera's model learns at each age, and the weights that keep its noise unbiased meanwhile.
// One thread at a time.
#pragma once

#include <cstdint>

#include "core/settings/settings.h"
#include "kernels/common/motion_rule.h"

namespace voxwatch {

// What a frame may teach the model.
enum class Lesson : std::uint8_t { kNothing, kBackground, kAll };

class LearningSchedule {
 public:
  // The frames learnt since the model was started.
  std::int64_t age() const { return age_; }

  // The next frame becomes the background.
  void restart() { *this = {}; }

  // The model has been carried to another scale, so its noise is a guess; at a finer one, so is its detail.
  void rescale(bool finer);

  // For the next frame: sets the rule's frame, rates, weights and clip.
  void advance(const MotionSettings& settings, Lesson lesson, MotionRule& rule);

 private:
  std::int64_t age_ = 0;
  // The frames that each estimate has lost by a change of scale:
  std::int64_t background_lost_ = 0, variance_lost_ = 0;
  // The variance of each estimate, over that of one frame's:
  double background_error_ = 1, variance_error_ = 1;
};

}  // namespace voxwatch
