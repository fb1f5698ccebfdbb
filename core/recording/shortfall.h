// Keeps count of what a pass over a recording could not get, and puts that into words. One thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/recording/recording.h"

namespace voxwatch {

class Shortfall {
 public:
  // The recording must outlive it.
  Shortfall(const Recording& recording, TimeSpan span) : recording_(recording), span_(span) {}

  // Each step that was found, in order, and whether the wanted part of it could be read.
  void pass(const StepRecord& step, bool readable);

  std::int64_t damaged_steps() const { return damaged_steps_; }
  bool lost_all() const { return damaged_steps_ > 0 && read_steps_ == 0; }
  // Of damage, gaps and an early end. They begin in lower case, and have no full stop.
  std::vector<std::string> sentences() const;

 private:
  void add_damage(TimeSpan span, std::int64_t steps, bool goes_on);
  std::optional<std::string> of_gaps() const;
  std::optional<std::string> of_ending(double last_s) const;

  const Recording& recording_;
  TimeSpan span_;
  std::optional<StepRecord> last_listed_;
  std::int64_t salvaged_since_ = 0;
  bool last_was_damaged_ = false;
  std::int64_t read_steps_ = 0;
  std::int64_t damaged_steps_ = 0;
  std::vector<TimeSpan> damaged_;
};

}  // namespace voxwatch
