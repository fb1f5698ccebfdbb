// Lays a knob's range along a slider: evenly where it is narrow, and by ratios where it spans orders of
// magnitude. Every position gives a round value that the knob allows. Any thread.
#pragma once

#include "core/settings/knob.h"

namespace voxwatch::ui {

class SliderScale {
 public:
  explicit SliderScale(const Knob& knob);

  // Positions run from 0 to this.
  int last_position() const { return last_position_; }
  double value_at(int position) const;
  int position_of(double value) const;

 private:
  double stretched(double value) const;

  KnobRange range_;
  bool whole_;
  bool even_;
  double offset_;  // keeps the logarithm away from 0
  int last_position_;
};

}  // namespace voxwatch::ui
