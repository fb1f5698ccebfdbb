#include "core/recording/ledger.h"

#include <cmath>
#include <format>
#include <utility>

#include "core/recording/checked_file.h"
#include "core/recording/checkpoints.h"
#include "core/recording/privacy.h"
#include "core/recording/schema.h"
#include "core/recording/step_codec.h"
#include "core/site/site_file.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

// It states its volume, which a later release might work out otherwise, and holds no password.
std::string stored_text(Site site, const Box& volume, const fs::path& folder) {
  site.volume = volume;
  return site_text(without_secrets(std::move(site)), folder / kDatabaseName);
}

void write_beginning(Database& database, const fs::path& folder, const EngineDescription& run,
                     PictureLevel pictures) {
  const auto fact = [&](std::string_view key, std::string_view value) {
    database.run("INSERT INTO facts VALUES(?,?)", key, value);
  };
  std::error_code no_file;
  const fs::path& file = run.site->file;
  fact("release", VOXWATCH_VERSION);
  fact("backend", run.backend);
  fact("backend_detail", run.backend_detail);
  fact("site_file", (fs::exists(file, no_file) ? fs::absolute(file) : file).string());
  fact("started_utc",
       std::format("{:%FT%TZ}", std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())));
  fact("pictures", word_in(kPictureLevelWords, pictures));
  const std::string site = stored_text(*run.site, run.volume, folder);
  const std::string settings = settings_lines(run.settings);
  database.run("INSERT INTO revisions VALUES(1,NULL,?,?)", site, settings);
  // Nothing can be read without these, so they stand twice.
  fact("site", site);
  fact("settings", settings);
  for (std::size_t i = 0; i < run.site->cameras.size(); ++i)
    database.run("INSERT INTO cameras VALUES(?,?,0)", i, run.site->cameras[i].name);
}

void write_alert(Database& database, const Alert& alert) {
  database.run(
      "INSERT INTO alerts VALUES(?1,?2,?3,?4,?5,?6,?7,?8,?9,?4) "
      "ON CONFLICT DO UPDATE SET level=max(level,?3), closed_time=?9, last_text=?4",
      alert.id, alert.rule, alert.level, alert.text, alert.site_time_s, unix_time_s(alert.time), alert.camera,
      alert.track, alert.open ? std::nullopt : std::optional(alert.site_time_s));
  if (!alert.correction) return;
  ByteWriter rotation;
  for (const Vec3 row : alert.correction->camera_from_world.rows) {
    for (const double number : {row.x, row.y, row.z}) rotation.put<double>(number);
  }
  database.run("REPLACE INTO corrections VALUES(?,?,?)", alert.id, Binary{rotation.bytes()},
               alert.correction->clock_offset_s);
}

}  // namespace

Ledger::Ledger(const fs::path& folder, const EngineDescription& run, const RecordingSettings& settings)
    : folder_(folder),
      volume_(run.volume),
      database_(create_database(
          folder, [&](Database& database) { write_beginning(database, folder, run, settings.pictures); })),
      retention_(folder, *database_, settings, run.settings.system.target_fps),
      settings_text_(settings_lines(run.settings)),
      site_text_(stored_text(*run.site, run.volume, folder)),
      heard_from_(run.site->cameras.size()) {}

void Ledger::write(const LedgerBatch& batch) {
  // Before the transaction, which users' notes have to wait for.
  std::vector<std::string> motions;
  motions.reserve(batch.steps.size());
  std::map<std::int64_t, std::string> checkpoints;
  for (const QueuedStep& step : batch.steps) {
    motions.push_back(encode_motion(step.motion));
    if (step.checkpoint)
      checkpoints[step.record.number] = encode_checkpoint(*step.checkpoint, step.record.number);
  }

  database_->transaction([&] {
    for (std::size_t i = 0; i < motions.size(); ++i) write_step(batch.steps[i], motions[i]);
    for (const auto& [step, data] : checkpoints) store_checkpoint(*database_, step, data);
    if (!batch.steps.empty()) write_second();
    write_tracks(batch.steps);
    for (const Alert& alert : batch.alerts) write_alert(*database_, alert);
    for (const auto& [id, gap] : batch.gaps) {
      database_->run("REPLACE INTO gaps VALUES(?,?,?,?)", id, word_in(kGapWords, gap.kind), gap.span.from_s,
                     gap.span.until_s);
    }
    for (const StoredPreview& one : batch.previews) {
      database_->run("REPLACE INTO previews VALUES(?,?,?,?,?,?,?)", one.camera, one.step, one.binning,
                     one.bits, one.black, one.white, Binary{one.jpeg});
    }
    for (const auto& [id, segment] : batch.segments) {
      store_segment(*database_, segment);
      retention_.note(segment);
    }
    retention_.trim(last_ ? std::optional(last_->time_s) : std::nullopt, batch.last);
  });
  retention_.remove_files();
}

void Ledger::note_ending(Ending ending) {
  database_->run("REPLACE INTO facts VALUES('ending',?)", word_in(kEndingWords, ending));
}

std::optional<TimeSpan> Ledger::stored() const {
  if (!last_) return std::nullopt;
  Rows first = database_->query("SELECT time FROM steps ORDER BY step LIMIT 1");
  return first.next() ? std::optional(TimeSpan{first.real(0), last_->time_s}) : std::nullopt;
}

void Ledger::write_step(const QueuedStep& step, std::string_view motion) {
  if (step.settings != settings_ || step.site != site_) write_revision(step);
  if (step.smoothed && !std::exchange(smoothed_, true))
    database_->run("REPLACE INTO facts VALUES('smoothed','true')");
  const StepRecord& record = step.record;
  const auto& faint = step.faint;
  database_->run("INSERT INTO steps VALUES(?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", record.number, record.serial,
                 record.time_s, revision_, record.tracks, record.blobs, record.frames, record.watching,
                 record.dropped, record.timing.motion_ms, record.timing.fusion_ms, record.timing.latency_ms,
                 record.timing.wall_s, step.flags,
                 faint ? std::optional<double>(faint->threshold_sigma) : std::nullopt,
                 faint ? std::optional(faint->cameras) : std::nullopt);
  database_->run("INSERT INTO points VALUES(?,?,?)", record.number, crc32_of(step.points),
                 Binary{step.points});
  database_->run("INSERT INTO motion VALUES(?,?)", record.number, Binary{motion});
  for (const auto& packet : step.motion.step.packets) {
    if (heard_from_[packet->camera]) continue;
    heard_from_[packet->camera] = true;
    database_->run("UPDATE cameras SET gave_pictures=? WHERE camera=?", packet->sight != Sight::kPointsOnly,
                   packet->camera);
  }
  add_to_second(step);
  last_ = record;
}

void Ledger::write_revision(const QueuedStep& step) {
  std::string settings_text = settings_lines(*step.settings);
  std::string site_text = step.site == site_ ? site_text_ : stored_text(*step.site, volume_, folder_);
  settings_ = step.settings;
  site_ = step.site;
  if (settings_text == settings_text_ && site_text == site_text_) return;
  settings_text_ = std::move(settings_text);
  site_text_ = std::move(site_text);
  database_->run("INSERT INTO revisions VALUES(?,?,?,?)", ++revision_, step.record.number, site_text_,
                 settings_text_);
}

void Ledger::write_tracks(const std::vector<QueuedStep>& steps) {
  std::map<std::uint32_t, TimeSpan> spans;
  for (const QueuedStep& step : steps) {
    const double time_s = step.record.time_s;
    for (const std::uint32_t id : step.ids) spans.try_emplace(id, time_s).first->second.until_s = time_s;
  }
  for (const auto& [id, span] : spans) {
    database_->run("INSERT INTO tracks VALUES(?1,?2,?3) ON CONFLICT DO UPDATE SET last_time=?3", id,
                   span.from_s, span.until_s);
  }
}

void Ledger::add_to_second(const QueuedStep& step) {
  const StepRecord& record = step.record;
  const auto number = static_cast<std::int64_t>(std::floor(record.time_s + 1e-6));
  if (second_.steps > 0 && second_.number != number) {
    write_second();
    second_ = {};
  }
  second_.number = number;
  ++second_.steps;
  second_.most_tracks = std::max(second_.most_tracks, record.tracks);
  second_.blobs += record.blobs;
  second_.latency_sum_ms += record.timing.latency_ms;
  second_.most_latency_ms = std::max(second_.most_latency_ms, record.timing.latency_ms);
  if (last_) second_.seeing_s += seeing_s(*last_, record, *step.settings);
  for (std::size_t i = 0; i < kLoadColumns.size(); ++i) {
    const std::optional<double>& value = step.load.*kLoadColumns[i];
    second_.load_sums[i] += value.value_or(0);
    second_.load_counts[i] += value ? 1 : 0;
  }
}

void Ledger::write_second() {
  const Second& s = second_;
  const auto load = [&](std::size_t i) {
    return s.load_counts[i] > 0 ? std::optional(s.load_sums[i] / s.load_counts[i]) : std::nullopt;
  };
  database_->run("REPLACE INTO seconds VALUES(?,?,?,?,?,?,?,?,?,?,?,?,?,?)", s.number, s.steps, s.most_tracks,
                 s.blobs, s.seeing_s, s.latency_sum_ms, s.most_latency_ms, load(0), load(1), load(2), load(3),
                 load(4), load(5), load(6));
}

}  // namespace voxwatch
