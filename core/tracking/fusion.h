// Turns the cameras' motion into voxels and tracks. It has no clock and does no I/O: the same steps give the
// same result, on any back end and with any number of threads. One thread at a time.
#pragma once

#include <vector>

#include "core/tracking/aim_refiner.h"
#include "core/tracking/carver.h"
#include "core/tracking/checkpoint.h"
#include "core/tracking/faint_plan.h"
#include "core/tracking/outlook.h"
#include "core/tracking/step.h"
#include "core/tracking/track_list.h"

namespace voxwatch {

class Fusion {
 public:
  // Every camera of the site must be calibrated.
  Fusion(const Site& site, const Box& volume, const Settings& settings, const Backend& backend);

  // Takes the site's masks, rotations and clocks, and the knobs that need no restart; the others must be as
  // they were.
  void retune(const Site& site, const Settings& settings);

  // Steps come in order. Details are the voxels and each track's blobs: they cost a carving of their own, and
  // change no track.
  FusionResult advance(const Step& step, bool with_details = false);

  // Whether later results carry what a smoother needs.
  void keep_evidence(bool keep) { keep_evidence_ = keep; }

  // After the last step, for the cameras' motion stages.
  Outlook outlook() const;

  // While it is, steps without packets may be left out.
  bool idle() const { return tracks_.empty(); }

  // Between two steps. It changes nothing, but shares its list of members with restore().
  Checkpoint checkpoint();
  // Goes on from there. The cameras must be calibrated as they were then. Throws UnfitCheckpoint, and is then
  // as it was.
  void restore(const Checkpoint& saved);

 private:
  void carry(StateArchive& archive);
  double patience_s() const;
  int rounds_for(const Step& step) const;
  void follow_points(double time_s, FusionResult& result);
  void find_new_points(double time_s, FusionResult& result);
  void follow_bodies(double time_s, FusionResult& result);
  void add_voxels_of_tracks(FusionResult& result);

  Settings settings_;
  std::vector<Witness> witnesses_;
  Carver carver_;
  Crossings crossings_;
  FaintPlanner planner_;
  std::optional<FaintPlan> faint_;
  AimRefiner aims_;
  TrackList tracks_;
  bool keep_evidence_ = false;
};

}  // namespace voxwatch
