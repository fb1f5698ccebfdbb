// Makes the Snapshot of any stored step, in any order, as the engine would have published it. Voxels are not
// stored but carved again from the motion, on the CPU, and a track's blobs are those nearest to it.
// One thread at a time, and not a GUI's: a crop may have to decode a second or more of video.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/engine/inspection.h"
#include "core/recording/recording.h"

namespace voxwatch {

struct PlaybackDetail {
  bool previews = true;
  bool voxels = true;     // and the blobs of each track
  Inspection inspection;  // its crops are null where the pictures were not stored whole
  TrackEdits edits;       // the inspected id is one that these give
};

class Playback {
 public:
  // Throws as Recording does.
  explicit Playback(const std::filesystem::path& recording);
  ~Playback();
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;

  const Recording& recording() const { return recording_; }

  // Of a step that recording() has named. What is damaged is left out: with no motion, the cameras are
  // kWaiting.
  std::shared_ptr<const Snapshot> snapshot(const StepRecord& step, const PlaybackDetail& detail = {});

  // The recorded tracks of each span's first step, for trails and plots. These lie all over the file, so
  // several are read at once.
  std::vector<std::optional<FusionResult>> first_tracks_in(std::span<const TimeSpan> spans);

 private:
  struct Caches;

  void add_motion(const StepRecord& step, Snapshot& snapshot);
  void add_details(const Revision& revision, Snapshot& snapshot);
  void add_close_ups(const Revision& revision, const Inspection& inspection, Snapshot& snapshot);

  Recording recording_;
  std::unique_ptr<Caches> caches_;
};

}  // namespace voxwatch
