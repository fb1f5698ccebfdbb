// What all of a run's readers and feeds share. It must outlive them.
#pragma once

#include "core/engine/collator.h"
#include "core/engine/controls.h"
#include "core/engine/event_log.h"
#include "core/engine/outlook_board.h"

namespace voxwatch {

struct FeedContext {
  Collator& collator;
  PlayClock& clock;
  EventLog& events;
  const Controls& controls;
  const OutlookBoard& outlooks;
  const Settings& settings;  // as the run began
  bool live = false;
  double end_time_s = 0;  // frames from this site time on are not read
  bool previews = false;
};

}  // namespace voxwatch
