// All that the panels show of one run: its description, its newest snapshot, and what only a series of
// snapshots can tell. It has no clock of its own. GUI thread.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/engine/engine.h"
#include "ui/models/rate_meter.h"
#include "ui/models/trails.h"

namespace voxwatch::ui {

struct Moment;

// A camera whose newest frame is this much behind the step is silent.
inline constexpr double kStaleS = 1.5;
// A picture that is no older shows the step.
inline constexpr double kSameMomentS = 0.1;

struct CameraRates {
  RateMeter frames{2};
  RateMeter drops{2};
};

class LiveRun {
 public:
  explicit LiveRun(EngineDescription description);

  // For every poll while the engine runs, also where the snapshot is the same as before.
  void observe(std::shared_ptr<const Snapshot> snapshot, double now_s);
  // For every poll while it is paused or over, which is no stall.
  void rest(std::shared_ptr<const Snapshot> snapshot);
  // The description takes the knobs that need no restart, as the engine does.
  void retune(const Settings& settings);
  // Takes the cameras' corrections.
  void revise(const Site& site);

  // From now on it stands for that step of a recording.
  void show_stored(std::shared_ptr<const Moment> moment);

  // Null unless it stands for a stored step.
  const std::shared_ptr<const Moment>& moment() const { return moment_; }
  const EngineDescription& description() const { return description_; }
  const std::vector<Camera>& cameras() const { return cameras_; }
  // Before the first step, one with no tracks in which every camera waits.
  const Snapshot& snapshot() const { return *snapshot_; }
  bool has_stepped() const { return has_stepped_; }
  const Trails& trails() const { return trails_; }
  const CameraRates& rates(std::size_t camera) const { return rates_[camera]; }

 private:
  // False where it is not new.
  bool take(std::shared_ptr<const Snapshot> snapshot);
  void clear_rates();

  EngineDescription description_;
  std::vector<Camera> cameras_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::shared_ptr<const Moment> moment_;
  bool has_stepped_ = false;
  bool rested_ = false;  // since the newest snapshot
  Trails trails_;
  std::vector<CameraRates> rates_;
};

}  // namespace voxwatch::ui
