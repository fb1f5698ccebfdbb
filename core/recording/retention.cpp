#include "core/recording/retention.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include "core/recording/checkpoints.h"

namespace voxwatch {

Retention::Retention(std::filesystem::path folder, Database& database, const RecordingSettings& settings,
                     double steps_per_s)
    : folder_(std::move(folder)),
      database_(database),
      settings_(settings),
      steps_per_s_(steps_per_s),
      interval_s_(checkpoint_interval_s(settings)),
      most_bytes_(settings.max_size_gb * 1e9) {
  if (settings.max_size_gb <= 0) return;
  // The log gets a fixed share: a reader can make it grow for a while, and that must not cost any step.
  constexpr double kMostLogBytes = 64 << 20;
  const auto log_bytes = static_cast<std::int64_t>(std::min(most_bytes_ / 8, kMostLogBytes));
  most_bytes_ -= static_cast<double>(log_bytes);
  database.script(std::format("PRAGMA journal_size_limit={}; PRAGMA wal_autocheckpoint={}", log_bytes,
                              log_bytes / 4 / database.number("PRAGMA page_size") + 1));
}

void Retention::note(const Segment& segment) {
  media_bytes_ += segment.bytes - std::exchange(open_bytes_[segment.id], segment.bytes);
  if (!segment.closed) return;
  open_bytes_.erase(segment.id);
  if (settings_.pictures == PictureLevel::kClips) undecided_[segment.id] = segment.span;
}

void Retention::trim(std::optional<double> now_s, bool at_end) {
  constexpr double kDayS = 86'400;
  if (!now_s) return;
  keep_only_clips(*now_s, at_end);
  if (settings_.max_age_days > 0) {
    const double second = interval_s_ * std::floor((*now_s - settings_.max_age_days * kDayS) / interval_s_);
    if (std::exchange(aged_before_s_, second) != second || at_end) {
      drop_segments_before(second);
      drop_steps_before(second);
    }
  }
  while (settings_.max_size_gb > 0 && static_cast<double>(bytes()) > most_bytes_) {
    if (!drop_oldest(*now_s)) break;
  }
}

// Every segment is written, and judged once its pre-roll has passed: that takes no memory, and a crash loses
// no clip. Where steps were lost, there may have been a track.
void Retention::keep_only_clips(double now_s, bool at_end) {
  std::vector<std::int64_t> unwanted;
  std::erase_if(undecided_, [&](const auto& entry) {
    const double from_s = entry.second.from_s - settings_.post_roll_s;
    const double until_s = entry.second.until_s + settings_.pre_roll_s;
    if (now_s < until_s && !at_end) return false;
    const bool wanted = database_.number(
                            "SELECT 1 FROM tracks WHERE last_time>=?1 AND first_time<=?2 UNION ALL "
                            "SELECT 1 FROM gaps WHERE kind='steps' AND last_time>=?1 AND first_time<=?2",
                            from_s, until_s) != 0;
    if (!wanted) unwanted.push_back(entry.first);
    return true;
  });
  for (const std::int64_t id : unwanted) drop(id);
}

// Whole pictures go first, then previews, and only then tracks and motion.
bool Retention::drop_oldest(double now_s) {
  if (const std::int64_t id = oldest_closed(); id != 0) {
    drop(id);
    return true;
  }
  database_.run("DELETE FROM previews WHERE step=(SELECT min(step) FROM previews)");
  if (database_.number("SELECT changes()") > 0) return true;
  const auto first_second = static_cast<double>(database_.number("SELECT min(second) FROM seconds"));
  if (first_second + 1 > now_s) return false;
  const double next_checkpoint_s = interval_s_ * (std::floor(first_second / interval_s_) + 1);
  drop_steps_before(next_checkpoint_s <= now_s ? next_checkpoint_s : first_second + 1);
  return true;
}

std::int64_t Retention::oldest_closed() const {
  for (Rows rows = database_.query("SELECT id FROM segments ORDER BY id"); rows.next();) {
    if (!open_bytes_.contains(rows.whole(0))) return rows.whole(0);
  }
  return 0;
}

// Ids follow time closely enough: a segment that is passed over goes a moment later.
void Retention::drop_segments_before(double time_s) {
  for (std::int64_t id = oldest_closed(); id != 0; id = oldest_closed()) {
    if (database_.number("SELECT last_time<? FROM segments WHERE id=?", time_s, id) == 0) return;
    drop(id);
  }
}

void Retention::drop_steps_before(double second) {
  const auto step = static_cast<std::int64_t>(std::ceil(second * steps_per_s_ - 1e-4));
  for (const char* sql : {"DELETE FROM steps WHERE step<?", "DELETE FROM points WHERE step<?",
                          "DELETE FROM motion WHERE step<?", "DELETE FROM previews WHERE step<?",
                          "DELETE FROM checkpoints WHERE step<?"}) {
    database_.run(sql, step);
  }
  for (const char* sql : {"DELETE FROM seconds WHERE second<?", "DELETE FROM tracks WHERE last_time<?",
                          "DELETE FROM alerts WHERE closed_time<?", "DELETE FROM gaps WHERE last_time<?"}) {
    database_.run(sql, second);
  }
  database_.run("DELETE FROM corrections WHERE alert NOT IN (SELECT id FROM alerts)");
  database_.run("DELETE FROM revisions WHERE id>1 AND id<(SELECT revision FROM steps ORDER BY step LIMIT 1)");
}

void Retention::drop(std::int64_t id) {
  if (const auto segment = load_segment(database_, id)) {
    media_bytes_ -= segment->bytes;
    dropped_files_.push_back(folder_ / segment->file());
  }
  undecided_.erase(id);
  database_.run("DELETE FROM segments WHERE id=?", id);
}

void Retention::remove_files() {
  for (const std::filesystem::path& file : std::exchange(dropped_files_, {})) std::filesystem::remove(file);
}

std::uint64_t Retention::bytes() const {
  const std::int64_t pages =
      database_.number("PRAGMA page_count") - database_.number("PRAGMA freelist_count");
  return media_bytes_ + pages * database_.number("PRAGMA page_size");
}

}  // namespace voxwatch
