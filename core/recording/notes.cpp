#include "core/recording/notes.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/files/words.h"
#include "core/recording/schema.h"

namespace voxwatch {
namespace {

std::string checked_text(const std::string& text) {
  if (text.size() > kLongestNoteBytes)
    throw InputError(std::format("a label or a bookmark may have {} bytes at most", kLongestNoteBytes));
  return std::string(trimmed(text));
}

double now_unix_s() {
  return unix_time_s(std::chrono::system_clock::now());
}

}  // namespace

std::int64_t Notes::add_bookmark(double time_s, const std::string& text) {
  if (!std::isfinite(time_s)) throw InputError("a bookmark needs a time");
  database().run("INSERT INTO bookmarks VALUES(NULL,?,?)", time_s, checked_text(text));
  return database().number("SELECT last_insert_rowid()");
}

void Notes::remove_bookmark(std::int64_t id) {
  database().run("DELETE FROM bookmarks WHERE id=?", id);
}

void Notes::acknowledge(std::uint64_t alert) {
  database().run("INSERT OR IGNORE INTO acknowledgements VALUES(?,?)", alert, now_unix_s());
}

void Notes::merge(std::uint32_t track, std::uint32_t other) {
  if (track == other) throw InputError("a track cannot be merged with itself");
  span_of(track);
  span_of(other);
  store({EditKind::kMerge, track, other});
}

std::uint32_t Notes::split(std::uint32_t track, double time_s) {
  const TimeSpan span = span_of(track);
  const auto step = recording_.first_step_in({time_s, span.until_s});
  if (!step || step->time_s <= span.from_s) {
    throw InputError(std::format("track {} runs from {:.2f} to {:.2f} s, and cannot be split at {:.2f} s",
                                 track, span.from_s, span.until_s, time_s));
  }
  const auto id = static_cast<std::uint32_t>(database().number(
      "SELECT max(?, ifnull(max(other), 0) + 1) FROM edits WHERE NOT undone", kFirstSplitId));
  store({EditKind::kSplit, track, id, step->time_s});
  return id;
}

void Notes::remove(std::uint32_t track) {
  span_of(track);
  store({EditKind::kDelete, track});
}

void Notes::label(std::uint32_t track, const std::string& label) {
  span_of(track);
  store({.kind = EditKind::kLabel, .track = track, .label = checked_text(label)});
}

bool Notes::undo() {
  database().run("UPDATE edits SET undone=1 WHERE id=(SELECT max(id) FROM edits WHERE NOT undone)");
  return database().number("SELECT changes()") > 0;
}

bool Notes::redo() {
  database().run("UPDATE edits SET undone=0 WHERE id=(SELECT min(id) FROM edits WHERE undone)");
  return database().number("SELECT changes()") > 0;
}

bool Notes::can_redo() const {
  return database().number("SELECT 1 FROM edits WHERE undone") != 0;
}

TimeSpan Notes::span_of(std::uint32_t track) const {
  const std::vector<TrackSpan> spans = TrackEdits(recording_.edits()).apply(recording_.track_spans());
  const auto found = std::ranges::find(spans, track, &TrackSpan::id);
  if (found == spans.end()) throw InputError(std::format("the recording has no track {}", track));
  return found->span;
}

void Notes::store(const TrackEdit& edit) {
  database().transaction([&] {
    database().run("DELETE FROM edits WHERE undone");
    database().run("INSERT INTO edits VALUES(NULL,?,?,?,?,?,?,0)", word_in(kEditWords, edit.kind), edit.track,
                   edit.other, edit.time_s, edit.label, now_unix_s());
  });
}

}  // namespace voxwatch
