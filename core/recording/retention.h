// Deletes from the recording that is being written what it is not to keep: segments far from any track, where
// only clips are wanted, and whatever is past the limits of age and size. It deletes no file but the segments
// that it has been told of, and no user's note. On the ledger's thread.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "core/recording/database.h"
#include "core/recording/segment.h"

namespace voxwatch {

class Retention {
 public:
  Retention(std::filesystem::path folder, Database& database, const RecordingSettings& settings,
            double steps_per_s);

  // Each time that its row is written.
  void note(const Segment& segment);
  // Within a transaction. `now_s` is the newest step's time.
  void trim(std::optional<double> now_s, bool at_end);
  // After its commit, so that no row is left without its file.
  void remove_files();

  // Of the segments, and of the database's pages that are in use.
  std::uint64_t bytes() const;

 private:
  void keep_only_clips(double now_s, bool at_end);
  bool drop_oldest(double now_s);
  void drop_segments_before(double time_s);
  void drop_steps_before(double second);
  void drop(std::int64_t id);
  std::int64_t oldest_closed() const;

  std::filesystem::path folder_;
  Database& database_;
  RecordingSettings settings_;
  double steps_per_s_;
  double interval_s_;                                 // steps are cut where a checkpoint stands
  double most_bytes_;                                 // less the room for the database's log
  std::map<std::int64_t, std::uint64_t> open_bytes_;  // by segment
  std::map<std::int64_t, TimeSpan> undecided_;        // closed, and perhaps part of a clip
  std::uint64_t media_bytes_ = 0;
  std::optional<double> aged_before_s_;
  std::vector<std::filesystem::path> dropped_files_;
};

}  // namespace voxwatch
