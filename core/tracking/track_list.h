// The life of tracks: tentative, confirmed, coasting, ended. One thread at a time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/geometry/box.h"
#include "core/tracking/fusion_result.h"
#include "core/tracking/outlook.h"
#include "core/tracking/step_evidence.h"
#include "core/tracking/track.h"

namespace voxwatch {

class StateArchive;

class TrackList {
 public:
  TrackList(const Box& volume, const TrackingSettings& settings);

  void retune(const TrackingSettings& settings) { settings_ = settings; }

  // The oldest first.
  std::span<Track> tracks() { return tracks_; }
  bool empty() const { return tracks_.empty(); }

  void predict(double time_s);
  // Refuses past tracking.max_tracks.
  void start(Track track);
  // Confirms and ends tracks. A tentative one is dropped after `patience_s` with no measurement.
  void review(double patience_s);

  // The confirmed tracks, as they have fared since the time of the last report.
  void report(double since_s, std::optional<double> blobs_since_s, FusionResult& result);
  void add_evidence(double since_s, StepEvidence& evidence) const;
  void add_expectations(double ahead_s, Outlook& outlook) const;

  void carry(StateArchive& archive, std::size_t cameras);

 private:
  void confirm(Track& track);
  bool is_over(const Track& track, double patience_s) const;

  Box volume_;  // where tracks may be confirmed
  Box bounds_;  // and where they may live
  TrackingSettings settings_;
  std::vector<Track> tracks_;
  std::uint32_t last_id_ = 0;
  std::uint64_t last_serial_ = 0;
  bool overflowed_ = false;
};

}  // namespace voxwatch
