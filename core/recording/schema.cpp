#include "core/recording/schema.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "core/recording/checked_file.h"
#include "core/recording/privacy.h"
#include "core/settings/knobs.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kApplicationId = 0x564F5857;  // "VOXW"

constexpr std::string_view kTables = R"(
CREATE TABLE facts(key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
CREATE TABLE revisions(id INTEGER PRIMARY KEY, step INTEGER, site TEXT, settings TEXT);
CREATE TABLE cameras(camera INTEGER PRIMARY KEY, name TEXT, gave_pictures INTEGER);
CREATE TABLE steps(step INTEGER PRIMARY KEY, serial INTEGER, time REAL, revision INTEGER, tracks INTEGER,
  blobs INTEGER, frames INTEGER, watching INTEGER, dropped INTEGER, motion_ms REAL, fusion_ms REAL,
  latency_ms REAL, wall_s REAL, flags INTEGER, faint_sigma REAL, faint_cameras INTEGER);
CREATE TABLE points(step INTEGER PRIMARY KEY, crc INTEGER, data BLOB);
CREATE TABLE motion(step INTEGER PRIMARY KEY, data BLOB);
CREATE TABLE tracks(id INTEGER PRIMARY KEY, first_time REAL, last_time REAL);
CREATE INDEX tracks_by_end ON tracks(last_time);
CREATE TABLE seconds(second INTEGER PRIMARY KEY, steps INTEGER, most_tracks INTEGER, blobs INTEGER,
  seeing_s REAL, latency_sum_ms REAL, most_latency_ms REAL, cpu_percent REAL, process_bytes REAL,
  gpu_percent REAL, gpu_used_bytes REAL, gpu_total_bytes REAL, gpu_celsius REAL, gpu_watts REAL);
CREATE TABLE alerts(id INTEGER PRIMARY KEY, rule INTEGER, level INTEGER, text TEXT, time REAL,
  unix_time REAL, camera INTEGER, track INTEGER, closed_time REAL, last_text TEXT);
CREATE TABLE gaps(id INTEGER PRIMARY KEY, kind TEXT, first_time REAL, last_time REAL);
CREATE TABLE previews(camera INTEGER, step INTEGER, binning INTEGER, bits INTEGER, black INTEGER,
  white INTEGER, jpeg BLOB);
CREATE UNIQUE INDEX previews_by_step ON previews(step, camera);
CREATE TABLE segments(id INTEGER PRIMARY KEY, camera INTEGER, follows INTEGER, file TEXT, raw INTEGER,
  width INTEGER, height INTEGER, bits INTEGER, source_time REAL, first_time REAL, last_time REAL,
  bytes INTEGER, crc INTEGER, frames BLOB);
CREATE INDEX segments_by_time ON segments(camera, source_time, first_time, last_time);
CREATE TABLE checkpoints(step INTEGER PRIMARY KEY, release TEXT, data BLOB);
CREATE TABLE corrections(alert INTEGER PRIMARY KEY, rotation BLOB, clock_offset REAL);
CREATE TABLE bookmarks(id INTEGER PRIMARY KEY, time REAL, text TEXT);
CREATE TABLE acknowledgements(alert INTEGER PRIMARY KEY, unix_time REAL);
CREATE TABLE edits(id INTEGER PRIMARY KEY, kind TEXT, track INTEGER, other INTEGER, time REAL, label TEXT,
  unix_time REAL, undone INTEGER);
)";

std::int64_t big_endian_at(std::string_view header, std::size_t offset) {
  std::int64_t value = 0;
  for (const unsigned char byte : header.substr(offset, 4)) value = value << 8 | byte;
  return value;
}

void require_known(const fs::path& folder, std::int64_t application, std::int64_t version) {
  if (application != kApplicationId || version < 1) {
    throw InputError(Place{folder},
                     std::format("is not a recording: its {} is damaged, or not Voxwatch's", kDatabaseName));
  }
  if (version <= kRecordingVersion) return;
  throw InputError(Place{folder}, std::format("this recording is of version {}, and needs a newer Voxwatch; "
                                              "this one reads version {}",
                                              version, kRecordingVersion));
}

std::unique_ptr<Database> connect(const fs::path& folder, std::string_view options, const char* pragmas) {
  auto database = std::make_unique<Database>(folder / kDatabaseName, options);
  database->script(pragmas);
  require_known(folder, database->number("PRAGMA application_id"), database->number("PRAGMA user_version"));
  return database;
}

}  // namespace

std::unique_ptr<Database> create_database(const fs::path& folder,
                                          const std::function<void(Database&)>& fill) {
  const fs::path draft = folder / std::format("{}.partial", kDatabaseName);
  CheckedFile(draft).close();
  try {
    // The version must stand in the file itself, not in its log, to be read before anything is touched.
    Database database(draft, "mode=rw");
    database.script(
        std::format("PRAGMA page_size=16384; PRAGMA journal_mode=MEMORY; BEGIN;"
                    "PRAGMA application_id={}; PRAGMA user_version={}; {}",
                    kApplicationId, kRecordingVersion, kTables));
    fill(database);
    database.script("COMMIT; PRAGMA journal_mode=WAL");
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
  fs::rename(draft, folder / kDatabaseName);
  sync_folder(folder);
  return connect(folder, "mode=rw",
                 "PRAGMA synchronous=FULL; PRAGMA secure_delete=OFF; PRAGMA journal_size_limit=67108864");
}

std::unique_ptr<Database> open_database(const fs::path& folder) {
  std::error_code error;
  if (!fs::exists(folder, error))
    throw InputError(Place{folder},
                     "cannot be read: " + (error ? error.message() : "there is no such folder"));
  if (!fs::is_regular_file(folder / kDatabaseName, error))
    throw InputError(Place{folder},
                     std::format("is not a recording, which is a folder with a {}", kDatabaseName));
  const std::string header = Database(folder / kDatabaseName, "mode=ro").header();
  require_known(folder, big_endian_at(header, 68), big_endian_at(header, 60));
  try {
    return connect(folder, "mode=rw", "PRAGMA cell_size_check=ON; PRAGMA synchronous=FULL");
  } catch (const DatabaseError&) {
    // Either it is damaged, or there is no room or no leave for the log's shared index; so nobody can be
    // writing. With writable_schema, SQLite reads a file that is shorter than its header says.
    const bool has_log = fs::file_size(folder / std::format("{}-wal", kDatabaseName), error) > 0 && !error;
    return connect(folder, has_log ? "mode=ro&vfs=unix-none" : "mode=ro&immutable=1",
                   "PRAGMA writable_schema=ON; PRAGMA cell_size_check=ON; PRAGMA locking_mode=EXCLUSIVE");
  }
}

std::string settings_lines(const Settings& settings) {
  const Settings stored = without_secrets(settings);
  std::string lines;
  for (const Knob& knob : knobs()) lines += std::format("{}={}\n", knob.key, knob.get(stored));
  return lines;
}

Settings settings_from_lines(std::string_view lines, const Place& place) {
  Settings settings;
  for (const auto part : std::views::split(lines, '\n')) {
    const std::string_view line(part.begin(), part.end());
    const std::size_t sign = line.find('=');
    const auto knob = std::ranges::find(knobs(), line.substr(0, sign), &Knob::key);
    if (knob != knobs().end()) knob->set(settings, line.substr(sign + 1), place);
  }
  return without_secrets(settings);
}

double unix_time_s(std::chrono::system_clock::time_point time) {
  return std::chrono::duration<double>(time.time_since_epoch()).count();
}

std::chrono::system_clock::time_point time_from_unix(double time_s) {
  constexpr double kClockReachS = 9e9;
  return std::chrono::system_clock::time_point(std::chrono::round<std::chrono::microseconds>(
      std::chrono::duration<double>(std::clamp(time_s, -kClockReachS, kClockReachS))));
}

}  // namespace voxwatch
