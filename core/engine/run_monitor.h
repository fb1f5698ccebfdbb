// Holds a run to the alert rules, and samples the machine's load. Zones and noise are judged with each step.
// Live, watch() judges the rest by the clock, so that they fire when no step comes. Any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "core/engine/controls.h"
#include "core/engine/engine.h"
#include "core/engine/watched_source.h"
#include "core/monitoring/camera_rules.h"
#include "core/monitoring/drift_rule.h"
#include "core/monitoring/pace_rules.h"
#include "core/monitoring/regime_rule.h"
#include "core/monitoring/zone_rule.h"

namespace voxwatch {

class RunMonitor {
 public:
  // Wraps each of the sources, which must outlive watch() and stop().
  RunMonitor(const EngineDescription& description, const Controls& controls, bool live,
             std::vector<std::unique_ptr<FrameSource>>& sources);

  // The run's clock stands while it is not running, as at first.
  void set_running(bool running);
  void add_step(std::shared_ptr<const Snapshot> snapshot);
  // It is told of the alerts, and its trouble becomes one, even where alerts are switched off.
  void attach(std::shared_ptr<RunTap> tap);
  // For a live run, on a thread of its own. Returns after stop().
  void watch();
  // Nothing more is judged by the clock, and the sources are interrupted.
  void stop();

  SystemLoad load() const;
  void take_events_into(std::vector<Event>& events);

 private:
  void reset_rules();
  bool enabled(const AlertSettings& settings);
  void judge_by_clock(const Settings& settings);
  CameraContact contact_with(std::size_t camera, WallClock::time_point now) const;
  double running_s(WallClock::time_point now) const;
  double site_time_s() const;
  void publish();

  const EngineDescription& description_;
  const Controls& controls_;
  bool live_;
  std::vector<WatchedSource*> sources_;

  mutable std::mutex mutex_;
  std::condition_variable stopping_;
  bool stopped_ = false;
  std::optional<WallClock::time_point> resumed_;  // nothing while it is not running
  double ran_before_s_ = 0;
  std::shared_ptr<const Snapshot> newest_;
  SystemLoad load_;

  AlertBook book_;
  ZoneRule zones_;
  DriftRule drift_;
  RegimeRule regime_;
  PaceRules pace_;
  std::vector<CameraRules> cameras_;
  std::map<std::size_t, WallClock::time_point> last_shed_;  // by camera
  bool enabled_ = true;
  std::shared_ptr<RunTap> tap_;
  std::map<std::uint64_t, Alert> open_;
  std::deque<Alert> reports_;
  std::size_t left_out_ = 0;
};

}  // namespace voxwatch
