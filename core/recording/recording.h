// Reads a recording, be it finished, cut off or still growing: each call sees what has been committed by
// then, which is at most half a second behind the run. Nothing is loaded ahead, so opening is quick and
// memory does not grow with the length. Tracks come as they were recorded; track_edits.h applies the edits.
// One thread at a time: each thread opens its own. Calls read the disk. They pass over what is damaged, and
// damage() says what that was.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/engine.h"
#include "core/recording/records.h"
#include "core/recording/track_edits.h"
#include "core/tracking/step.h"

namespace voxwatch {

class Database;

// By its name alone: whether it is a folder with a recording's database, or that database itself.
bool is_recording(const std::filesystem::path& path);

// What no output may replace: its database and, where `output` is one, a segment.
std::vector<std::filesystem::path> own_files_near(const std::filesystem::path& folder,
                                                  const std::filesystem::path& output);

// What went into fusion in one step, and how each camera stood afterwards.
struct StepMotion {
  Step step;
  std::vector<CameraStatus> cameras;  // with no packets or pictures
  // For each camera, the step that holds its newest packet.
  std::vector<std::optional<std::int64_t>> newest_in;
};

// Its own row is damaged, so only its number, time and revision are known.
inline bool is_salvaged(const StepRecord& step) {
  return step.serial < 0;
}

class Recording {
 public:
  // Throws InputError where it is no recording, or of a newer version, which is left untouched.
  explicit Recording(const std::filesystem::path& path);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  const std::filesystem::path& folder() const { return folder_; }
  const RecordingFacts& facts() const { return facts_; }
  Ending ending() const;
  // Whether the run's own table was smoothed. The stored tracks never are.
  bool smoothed() const;
  // The parts in which calls have met damage so far, such as "the bookmarks".
  const std::vector<std::string>& damage() const { return damage_; }
  // Nothing while it holds no step.
  std::optional<Extent> extent() const;
  // From the first to the last step in it. Throws InputError, naming the extent, where it has none.
  TimeSpan stored_part_of(TimeSpan span) const;
  // As an engine would give it, with the site and settings of the first stored step.
  EngineDescription description() const;

  // Seeking. The last step at or before that time, or else the first of all.
  std::optional<StepRecord> step_at(double time_s) const;
  std::optional<StepRecord> step_after(std::int64_t number) const;
  std::optional<StepRecord> step_before(std::int64_t number) const;
  std::optional<StepRecord> first_step_in(TimeSpan span) const;

  // One step. Nothing where it is missing or damaged. playback.h makes a whole Snapshot of it.
  std::optional<FusionResult> tracks_at(std::int64_t number) const;
  std::optional<StepMotion> motion_at(std::int64_t number) const;
  // The newest at or before that step, if it is under a second old. Ten a second are kept.
  std::shared_ptr<const Preview> preview_at(int camera, std::int64_t number) const;
  Revision revision(std::int64_t id) const;
  // The steps at which the site or the settings changed.
  std::vector<StepRecord> changes(TimeSpan span = {}) const;

  // For trails and plots: steps that are at least `spacing_s` apart. One of 250 tracks takes 50 kB.
  std::vector<FusionResult> tracks_in(TimeSpan span, double spacing_s = 0) const;
  // For charts: every step.
  std::vector<StepRecord> steps_in(TimeSpan span) const;

  // For a timeline; each is in the order of time. Bins are `bin_s` long, count from site time 0, and are left
  // out where they have no step.
  std::vector<Activity> activity(TimeSpan span = {}, int bin_s = 1) const;
  std::vector<TrackSpan> track_spans(TimeSpan span = {}) const;
  // Damage that has been met comes first, as an alert with the id 0.
  std::vector<AlertSpan> alerts(TimeSpan span = {}) const;
  std::vector<Gap> gaps(TimeSpan span = {}) const;
  std::vector<Bookmark> bookmarks() const;
  // Where that camera's pictures are stored whole, and so give crops and can be tracked again.
  std::vector<TimeSpan> picture_spans(int camera) const;
  // False for a table of detections, and for a camera that gave nothing.
  bool gave_pictures(int camera) const;

  // Those that are not undone, oldest first.
  std::vector<TrackEdit> edits() const;

  // For the rest of core/recording.
  Database& database() const { return *database_; }
  // False where `read` met damage, which is noted as in that part.
  bool salvage(const char* part, const std::function<void()>& read) const;

 private:
  void note_damage(const char* part) const;
  // Nothing where it is missing or damaged.
  std::optional<std::string> fact(std::string_view key) const;
  Revision first_revision() const;
  void add_corrections(std::vector<AlertSpan>& alerts) const;
  // The last step at or before a time, and the first at or after it.
  std::int64_t step_below(double time_s) const;
  std::int64_t step_above(double time_s) const { return -step_below(-time_s); }
  // The first at or beyond a number; `way` is 1 or -1. The first of these throws where it meets damage.
  std::optional<StepRecord> listed_step(std::int64_t from, int way) const;
  std::optional<StepRecord> nearest_step(std::int64_t from, int way) const;
  std::optional<std::int64_t> salvaged_number(std::int64_t from, int way) const;

  std::filesystem::path folder_;
  std::unique_ptr<Database> database_;
  RecordingFacts facts_;
  Revision opening_;
  mutable Revision last_asked_;
  mutable std::vector<std::string> damage_;
};

}  // namespace voxwatch
