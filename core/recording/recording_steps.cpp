// The part of Recording that finds steps. Three tables have a row for each, so where one is damaged another
// still says which steps there were.
#include <algorithm>
#include <cmath>

#include "core/codecs/bytes.h"
#include "core/recording/checked_file.h"
#include "core/recording/recording.h"
#include "core/recording/schema.h"
#include "core/recording/step_codec.h"

namespace voxwatch {
namespace {

#define SELECT_STEPS                                                                                      \
  "SELECT step, serial, time, revision, tracks, blobs, frames, watching, dropped, motion_ms, fusion_ms, " \
  "latency_ms, wall_s FROM steps "
#define NEAREST(select, way)                                \
  ((way) > 0 ? select "WHERE step>=? ORDER BY step LIMIT 1" \
             : select "WHERE step<=? ORDER BY step DESC LIMIT 1")

constexpr const char* kMetricsPart = "the steps' metrics (those steps do not count as seen)";
constexpr std::int64_t kFarthestStep = 1'000'000'000'000'000'000;

// The first step at or beyond a number, or none. It throws where it meets damage.
using Lookup = std::function<std::optional<std::int64_t>(std::int64_t from)>;

// SQLite checks a page's structure, but not its content.
StepRecord record_in(const Rows& row, double steps_per_s) {
  const StepRecord record{row.whole(0), row.whole(1),
                          row.real(2),  row.whole(3),
                          row.small(4), row.small(5),
                          row.small(6), row.small(7),
                          row.whole(8), {row.real(9), row.real(10), row.real(11), row.real(12)}};
  const bool on_time = std::abs(record.time_s * steps_per_s - static_cast<double>(record.number)) < 0.5;
  if (!on_time || record.serial < 0 || record.revision < 1) throw DamagedData();
  return record;
}

bool is_beyond(std::int64_t number, std::int64_t from, int way) {
  return way > 0 ? number >= from : number <= from;
}

// Strides over the damage at `from`, and then finds its edge. The strides grow slowly, so as not to miss much
// that is sound between two damaged pages.
std::optional<std::int64_t> past_damage(const Lookup& lookup, std::int64_t from, int way) {
  std::optional<std::int64_t> found;
  const auto succeeds = [&](std::int64_t distance) {
    return is_sound([&] { found = lookup(from + way * distance); });
  };
  std::int64_t failed = 0;
  std::int64_t passed = 1;
  while (!succeeds(passed)) {
    if (passed > 2 * kFarthestStep) return std::nullopt;
    failed = passed;
    passed += passed / 8 + 1;
  }
  while (passed - failed > 1) {
    const std::int64_t middle = failed + (passed - failed) / 2;
    (succeeds(middle) ? passed : failed) = middle;
  }
  return found;
}

}  // namespace

// A time that was typed or rounded may miss its step by a little.
std::int64_t Recording::step_below(double time_s) const {
  constexpr double kStepSlack = 1e-3;
  constexpr auto kReach = static_cast<double>(kFarthestStep);
  return static_cast<std::int64_t>(
      std::floor(std::clamp(time_s * opening_.settings.system.target_fps + kStepSlack, -kReach, kReach)));
}

std::optional<StepRecord> Recording::listed_step(std::int64_t from, int way) const {
  Rows row = database_->query(NEAREST(SELECT_STEPS, way), from);
  if (!row.next()) return std::nullopt;
  if (!is_beyond(row.whole(0), from, way)) throw DamagedData();
  return record_in(row, opening_.settings.system.target_fps);
}

std::optional<StepRecord> Recording::nearest_step(std::int64_t from, int way) const {
  from = std::clamp(from, -kFarthestStep - 1, kFarthestStep + 1);
  std::optional<StepRecord> step;
  if (is_sound([&] { step = listed_step(from, way); })) return step;
  const std::optional<std::int64_t> number = salvaged_number(from, way);
  if (!number) return std::nullopt;
  if (is_sound([&] { step = listed_step(*number, way); }) && step && step->number == number) return step;
  note_damage(kMetricsPart);
  step = StepRecord{.number = *number,
                    .serial = -1,
                    .time_s = static_cast<double>(*number) / opening_.settings.system.target_fps,
                    .revision = 1};
  salvage(kRevisionsPart, [&] {
    step->revision = database_->number("SELECT ifnull(max(id), 1) FROM revisions WHERE step<=?", *number);
  });
  return step;
}

std::optional<std::int64_t> Recording::salvaged_number(std::int64_t from, int way) const {
  const Lookup in_points = [&](std::int64_t at) -> std::optional<std::int64_t> {
    Rows row = database_->query(NEAREST("SELECT step, crc, data FROM points ", way), at);
    if (!row.next()) return std::nullopt;
    if (!is_beyond(row.whole(0), at, way) || row.is_null(1) || crc32_of(row.bytes(2)) != row.whole(1))
      throw DamagedData();
    return row.whole(0);
  };
  const Lookup in_motion = [&](std::int64_t at) -> std::optional<std::int64_t> {
    Rows row = database_->query(NEAREST("SELECT step, data FROM motion ", way), at);
    if (!row.next()) return std::nullopt;
    const std::int64_t number = decode_motion(row.bytes(1), *opening_.site).step.number;
    if (!is_beyond(number, at, way) || number != row.whole(0)) throw DamagedData();
    return number;
  };
  const Lookup in_steps = [&](std::int64_t at) {
    const std::optional<StepRecord> step = listed_step(at, way);
    return step ? std::optional(step->number) : std::nullopt;
  };
  std::optional<std::int64_t> nearest;
  if (is_sound([&] { nearest = in_points(from); }) || is_sound([&] { nearest = in_motion(from); }))
    return nearest;
  for (const Lookup* lookup : {&in_points, &in_motion, &in_steps}) {
    const std::optional<std::int64_t> found = past_damage(*lookup, from, way);
    if (found && (!nearest || is_beyond(*nearest, *found, way))) nearest = found;
  }
  const bool from_outside = std::abs(from) >= kFarthestStep;
  if (!from_outside && nearest) {
    note_damage("the list of steps");
  } else {
    note_damage(from_outside == (way > 0) ? "its first steps" : "its last steps");
  }
  return nearest;
}

std::optional<StepRecord> Recording::step_at(double time_s) const {
  const auto found = nearest_step(step_below(time_s), -1);
  return found ? found : first_step_in({});
}

std::optional<StepRecord> Recording::step_after(std::int64_t number) const {
  return nearest_step(std::min(number, kFarthestStep) + 1, 1);
}

std::optional<StepRecord> Recording::step_before(std::int64_t number) const {
  return nearest_step(std::max(number, -kFarthestStep) - 1, -1);
}

std::optional<StepRecord> Recording::first_step_in(TimeSpan span) const {
  const auto found = nearest_step(step_above(span.from_s), 1);
  return found && found->number <= step_below(span.until_s) ? found : std::nullopt;
}

std::vector<StepRecord> Recording::steps_in(TimeSpan span) const {
  std::vector<StepRecord> steps;
  const std::int64_t last = step_below(span.until_s);
  const bool sound = is_sound([&] {
    Rows rows = database_->query(SELECT_STEPS "WHERE step BETWEEN ? AND ? ORDER BY step",
                                 step_above(span.from_s), last);
    while (rows.next()) steps.push_back(record_in(rows, opening_.settings.system.target_fps));
  });
  if (sound) return steps;
  for (auto step = steps.empty() ? first_step_in(span) : step_after(steps.back().number);
       step && step->number <= last; step = step_after(step->number)) {
    steps.push_back(*step);
  }
  return steps;
}

std::vector<StepRecord> Recording::changes(TimeSpan span) const {
  std::vector<StepRecord> steps;
  salvage(kRevisionsPart, [&] {
    Rows rows = database_->query("SELECT step FROM revisions WHERE step BETWEEN ? AND ? ORDER BY id",
                                 step_above(span.from_s), step_below(span.until_s));
    while (rows.next()) {
      const std::optional<StepRecord> step = nearest_step(rows.whole(0), 1);
      if (step && step->number == rows.whole(0)) steps.push_back(*step);
    }
  });
  return steps;
}

}  // namespace voxwatch
