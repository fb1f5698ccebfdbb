// What all of a node's cameras share. It must outlive them. Any thread.
#pragma once

#include <atomic>

#include "core/compute/placement.h"
#include "core/engine/workers.h"
#include "core/nodes/engine_clock.h"

namespace voxwatch {

// The engine's terms, with the settings that follow from them here. Immutable.
struct Charter {
  Terms terms;
  Settings settings;
};

struct NodeContext {
  std::uint64_t process = 0;
  Workers& workers;
  const Placement& placement;
  const EngineClock& clock;
  EventLog& events;
  Outbox& motion;
  Outbox& pictures;
  std::atomic<std::int64_t>& frames_behind;  // those that this machine was too slow for
};

}  // namespace voxwatch
