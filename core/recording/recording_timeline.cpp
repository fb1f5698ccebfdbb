// The part of Recording that reads the small tables: what a timeline shows.
#include <algorithm>

#include "core/files/words.h"
#include "core/recording/recording.h"
#include "core/recording/schema.h"

namespace voxwatch {

std::vector<Activity> Recording::activity(TimeSpan span, int bin_s) const {
  std::vector<Activity> bins;
  salvage("the activity in each second", [&] {
    bin_s = std::max(bin_s, 1);
    Rows rows = database_->query(
        "SELECT second-((second%?3)+?3)%?3 AS bin, sum(steps), max(most_tracks), total(seeing_s), "
        "avg(cpu_percent), avg(process_bytes), avg(gpu_percent), avg(gpu_used_bytes), avg(gpu_total_bytes), "
        "avg(gpu_celsius), avg(gpu_watts) "
        "FROM seconds WHERE second>?1-1 AND second<=?2 GROUP BY bin ORDER BY bin",
        span.from_s, span.until_s, bin_s);
    while (rows.next()) {
      Activity& bin = bins.emplace_back(TimeSpan{rows.real(0), rows.real(0) + bin_s},
                                        std::max(rows.small(1), 1), rows.small(2), rows.real(3));
      int column = 4;
      for (const auto member : kLoadColumns) bin.load.*member = rows.real_if_any(column++);
    }
  });
  return bins;
}

// Retention may have taken a track's beginning.
std::vector<TrackSpan> Recording::track_spans(TimeSpan span) const {
  std::vector<TrackSpan> spans;
  const double first_s = first_step_in({}).value_or(StepRecord{.time_s = TimeSpan{}.from_s}).time_s;
  salvage("the index of tracks", [&] {
    Rows rows = database_->query(
        "SELECT id, first_time, last_time FROM tracks "
        "WHERE last_time>=? AND first_time<=? ORDER BY first_time, id",
        span.from_s, span.until_s);
    while (rows.next())
      spans.push_back(
          {static_cast<std::uint32_t>(rows.whole(0)), {std::max(rows.real(1), first_s), rows.real(2)}});
  });
  return spans;
}

std::vector<AlertSpan> Recording::alerts(TimeSpan span) const {
  std::vector<AlertSpan> spans;
  salvage("the alerts", [&] {
    Rows rows = database_->query(
        "SELECT id, rule, level, text, time, alerts.unix_time, camera, track, closed_time, "
        "acknowledgements.unix_time FROM alerts LEFT JOIN acknowledgements ON alert=id "
        "WHERE (closed_time IS NULL OR closed_time>=?) AND time<=? ORDER BY time, id",
        span.from_s, span.until_s);
    while (rows.next()) {
      AlertSpan& one = spans.emplace_back();
      one.alert = {.id = static_cast<std::uint64_t>(rows.whole(0)),
                   .rule = static_cast<AlertRule>(rows.whole(1)),
                   .level = rows.whole(2) == 0 ? AlertLevel::kWarning : AlertLevel::kCritical,
                   .text = rows.text(3),
                   .site_time_s = rows.real(4),
                   .time = time_from_unix(rows.real(5))};
      if (!rows.is_null(6) && static_cast<std::size_t>(rows.whole(6)) < opening_.site->cameras.size())
        one.alert.camera = rows.small(6);
      if (!rows.is_null(7)) one.alert.track = static_cast<std::uint32_t>(rows.whole(7));
      one.closed_s = rows.real_if_any(8);
      if (!rows.is_null(9)) one.acknowledged = time_from_unix(rows.real(9));
    }
  });
  add_corrections(spans);
  if (damage_.empty()) return spans;
  AlertSpan told;
  told.alert.rule = AlertRule::kRecording;
  told.alert.text = "The recording is damaged, and has lost some or all of " + listed(damage_, "and");
  told.alert.site_time_s = first_step_in({}).value_or(StepRecord{}).time_s;
  if (!spans.empty())
    told.alert.site_time_s = std::min(told.alert.site_time_s, spans.front().alert.site_time_s);
  told.alert.time = std::chrono::system_clock::now();
  spans.insert(spans.begin(), std::move(told));
  return spans;
}

void Recording::add_corrections(std::vector<AlertSpan>& alerts) const {
  salvage("the cameras' corrections", [&] {
    if (!database_->has_table("corrections")) return;
    for (AlertSpan& one : alerts) {
      if (!one.alert.camera) continue;
      Rows row =
          database_->query("SELECT rotation, clock_offset FROM corrections WHERE alert=?", one.alert.id);
      if (!row.next()) continue;
      CameraCorrection correction{.clock_offset_s = row.real(1)};
      ByteReader in(row.bytes(0));
      for (Vec3& axis : correction.camera_from_world.rows)
        axis = {in.get<double>(), in.get<double>(), in.get<double>()};
      one.alert.correction = correction;
    }
  });
}

std::vector<Gap> Recording::gaps(TimeSpan span) const {
  std::vector<Gap> gaps;
  salvage("the list of gaps", [&] {
    Rows rows = database_->query(
        "SELECT kind, first_time, last_time FROM gaps WHERE last_time>=? AND first_time<=? ORDER BY "
        "first_time",
        span.from_s, span.until_s);
    while (rows.next())
      gaps.push_back({value_in(kGapWords, rows.bytes(0), GapKind::kSteps), {rows.real(1), rows.real(2)}});
  });
  return gaps;
}

std::vector<Bookmark> Recording::bookmarks() const {
  std::vector<Bookmark> marks;
  salvage("the bookmarks", [&] {
    for (Rows rows = database_->query("SELECT id, time, text FROM bookmarks ORDER BY time, id"); rows.next();)
      marks.push_back({rows.whole(0), rows.real(1), rows.text(2)});
  });
  return marks;
}

std::vector<TimeSpan> Recording::picture_spans(int camera) const {
  std::vector<TimeSpan> spans;
  salvage("the index of pictures", [&] {
    Rows rows = database_->query(
        "SELECT id, follows, first_time, last_time FROM segments WHERE camera=? ORDER BY source_time",
        camera);
    for (std::int64_t last_id = -1; rows.next(); last_id = rows.whole(0)) {
      if (rows.whole(1) != last_id || spans.empty()) spans.push_back({rows.real(2)});
      spans.back().until_s = rows.real(3);
    }
  });
  return spans;
}

bool Recording::gave_pictures(int camera) const {
  bool gave = true;
  salvage("the list of cameras",
          [&] { gave = database_->number("SELECT gave_pictures FROM cameras WHERE camera=?", camera) != 0; });
  return gave;
}

std::vector<TrackEdit> Recording::edits() const {
  std::vector<TrackEdit> edits;
  salvage("the edits", [&] {
    Rows rows =
        database_->query("SELECT kind, track, other, time, label FROM edits WHERE NOT undone ORDER BY id");
    while (rows.next()) {
      edits.push_back({value_in(kEditWords, rows.bytes(0), EditKind::kLabel),
                       static_cast<std::uint32_t>(rows.whole(1)), static_cast<std::uint32_t>(rows.whole(2)),
                       rows.real(3), rows.text(4)});
    }
  });
  return edits;
}

}  // namespace voxwatch
