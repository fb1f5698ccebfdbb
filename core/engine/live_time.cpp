#include "core/engine/live_time.h"

#include <algorithm>

#include "core/capture/live_source.h"
#include "core/files/dates.h"
#include "core/site/source_address.h"
#include "core/tracking/step.h"

namespace voxwatch {

bool has_live_source(const Site& site, const EngineOptions& options) {
  if (!options.sources.empty()) return camera_origin(options).has_value();
  return std::ranges::any_of(site.cameras, is_live_source, &SiteCamera::source);
}

void begin_camera_time(std::shared_ptr<const Site>& site, const EngineOptions& options) {
  if (!camera_origin(options)) return;
  const auto now = std::chrono::system_clock::now();
  const auto epoch = std::chrono::floor<std::chrono::milliseconds>(now);
  const WallClock::time_point origin = WallClock::now() - (now - epoch);
  for (const auto& source : options.sources) {
    if (auto* camera = dynamic_cast<LiveSource*>(source.get())) camera->set_origin(origin);
  }
  site = in_camera_time(*site, utc_text(epoch));
}

std::optional<WallClock::time_point> camera_origin(const EngineOptions& options) {
  for (const auto& source : options.sources) {
    if (const auto* camera = dynamic_cast<const LiveSource*>(source.get())) return camera->origin();
  }
  return std::nullopt;
}

std::shared_ptr<const Site> in_camera_time(const Site& site, const std::optional<std::string>& epoch) {
  auto dated = std::make_shared<Site>(site);
  dated->epoch = epoch;
  for (SiteCamera& camera : dated->cameras) {
    if (is_live_source(camera.source)) camera.clock.rate = 1;
  }
  return dated;
}

Deadlines deadlines_for(const EngineDescription& run, const EngineOptions& options, const PlayClock& clock) {
  const double steps_per_s = run.settings.system.target_fps;
  Deadlines deadlines{.now_s = [&clock] { return clock.now_s(); },
                      .steps_per_s = steps_per_s,
                      .grace_s = run.settings.live.deadline_ms / 1000,
                      .first_step = step_for(run.first_time_s, steps_per_s),
                      .real_time = clock.follows_wall()};
  if (options.duration_s) deadlines.last_step = step_for(run.first_time_s + *options.duration_s, steps_per_s);
  return deadlines;
}

}  // namespace voxwatch
