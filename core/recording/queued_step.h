// What a recording keeps of one step, taken from the engine to be written later. Any thread.
#pragma once

#include "core/engine/run_tap.h"
#include "core/recording/recording.h"

namespace voxwatch {

struct QueuedStep {
  StepRecord record;  // with no revision yet
  int flags = 0;
  std::optional<FaintSearch> faint;
  std::string points;  // encoded
  std::vector<std::uint32_t> ids;
  StepMotion motion;
  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const Site> site;
  SystemLoad load;
  std::shared_ptr<const Checkpoint> checkpoint;
  bool smoothed = false;  // whether the run feeds a smoother
};

// It holds no picture of the step's.
QueuedStep queued_form(const TappedStep& step);
// About the memory that it keeps in use.
std::size_t bytes_of(const QueuedStep& step);

}  // namespace voxwatch
