// How a live run keeps time: its epoch, where it has real cameras, and its steps' deadlines. For the thread
// that opens the engine.
#pragma once

#include "core/engine/collator.h"
#include "core/engine/local_engine.h"

namespace voxwatch {

// Among the options' sources or, where they have none, the site's. Such a run must be live.
bool has_live_source(const Site& site, const EngineOptions& options);

// Where a source is a camera, site time 0 is now, and the site gets that epoch.
void begin_camera_time(std::shared_ptr<const Site>& site, const EngineOptions& options);

// Site time 0, where a source is a camera.
std::optional<WallClock::time_point> camera_origin(const EngineOptions& options);

// The site or a revision of it, with the run's epoch, and a rate of 1 for the live cameras' clocks.
std::shared_ptr<const Site> in_camera_time(const Site& site, const std::optional<std::string>& epoch);

// The clock must outlive them.
Deadlines deadlines_for(const EngineDescription& run, const EngineOptions& options, const PlayClock& clock);

}  // namespace voxwatch
