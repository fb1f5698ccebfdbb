// Takes collated steps through fusion, and keeps what one snapshot hands on to the next. One thread.
#pragma once

#include <memory>

#include "core/engine/collator.h"
#include "core/engine/controls.h"
#include "core/engine/event_log.h"
#include "core/tracking/fusion.h"

namespace voxwatch {

class SnapshotMaker {
 public:
  SnapshotMaker(const EngineDescription& description, const Backend& backend, bool voxels, Controls& controls,
                EventLog& events);

  void keep_evidence(bool keep) { fusion_.keep_evidence(keep); }
  bool idle() const { return fusion_.idle(); }
  Outlook outlook() const { return fusion_.outlook(); }
  std::shared_ptr<Snapshot> make(const CollatedStep& step, WallClock::time_point started);
  // Passes the step that was just made to the tap, if there is one.
  void tap(const Snapshot& snapshot, const SystemLoad& load) const;

 private:
  void apply_controls();
  void note_inspected(const FusionResult& result);
  void note_arrival(const Arrival& arrival);
  void note_limits(const FusionResult& result);

  const Site& site_;
  bool voxels_;
  Controls& controls_;
  std::shared_ptr<const ControlState> applied_;
  EventLog& events_;
  Fusion fusion_;
  Step input_;
  std::shared_ptr<const Checkpoint> checkpoint_;  // before that step; null unless the tap wanted it
  std::vector<CameraStatus> cameras_;
  std::int64_t steps_ = 0;
  bool told_of_cells_ = false;
  std::int64_t faint_searches_ = 0;
  bool told_of_faint_ = false;
  bool told_of_faint_limit_ = false;
  bool told_of_tracks_ = false;
};

}  // namespace voxwatch
