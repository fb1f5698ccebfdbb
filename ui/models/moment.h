// One step of a recording, with all of its past that the panels show. A live run gathers that as it goes;
// after a leap it must be read. Immutable, so any thread may use one.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "core/recording/records.h"
#include "ui/models/trails.h"

namespace voxwatch::ui {

struct Moment {
  StepRecord step;
  std::shared_ptr<const Snapshot> snapshot;
  std::shared_ptr<const Site> site;
  Trails trails;
  std::map<std::uint32_t, TrackSpan> tracks;              // those of the snapshot
  std::vector<std::shared_ptr<const FusionResult>> past;  // some steps of the last minute, oldest first

  // For the charts; both end here.
  std::vector<StepRecord> steps;
  std::vector<Activity> seconds;

  // How the cameras stood a second or two before, for their rates. Empty at the beginning.
  double earlier_s = 0;
  std::vector<CameraStatus> earlier_cameras;

  // Where this step has been tracked again with other settings.
  std::optional<FusionResult> again;
  Trails trails_again;

  // What damage has taken. It must not pass for an empty sky.
  bool lost_tracks = false;
  bool lost_motion = false;
  bool lost_next_steps = false;
  std::optional<AlertSpan> damage;  // of all that its reader has met so far
};

}  // namespace voxwatch::ui
