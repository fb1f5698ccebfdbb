#include "core/recording/recording.h"

#include <algorithm>
#include <format>

#include "core/codecs/bytes.h"
#include "core/codecs/preview_codec.h"
#include "core/recording/checked_file.h"
#include "core/recording/privacy.h"
#include "core/recording/schema.h"
#include "core/recording/step_codec.h"
#include "core/site/site_file.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFactsPart = "the facts of how it was made and how it ended";

Revision revision_from(std::int64_t id, std::string_view site_text, std::string_view settings_text,
                       const fs::path& folder) {
  const fs::path file = folder / kDatabaseName;
  for (const std::string_view text : {site_text, settings_text}) {
    if (text.empty() || text.find('\0') != std::string_view::npos)
      throw InputError(Place{file}, "is damaged: its site and settings cannot be read");
  }
  Site site = without_secrets(parse_site(site_text, file));
  require_several_cameras(site);
  site.revision = id;
  site.file = folder / "site.yaml";  // whoever saves it must not replace the database
  const Settings settings = settings_from_lines(settings_text, Place{file});
  return {id, std::nullopt, std::make_shared<const Site>(std::move(site)), settings};
}

// Nothing where it is missing or damaged.
std::optional<Revision> read_revision(Database& database, std::int64_t id, const fs::path& folder) {
  try {
    Rows row = database.query("SELECT step, site, settings FROM revisions WHERE id=?", id);
    if (!row.next()) return std::nullopt;
    Revision revision = revision_from(id, row.bytes(1), row.bytes(2), folder);
    if (!row.is_null(0)) revision.step = row.whole(0);
    return revision;
  } catch (const DatabaseError& error) {
    if (!error.damage()) throw;
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

fs::path folder_of(const fs::path& path) {
  if (path.filename() != kDatabaseName) return path;
  return path.has_parent_path() ? path.parent_path() : ".";
}

}  // namespace

bool is_recording(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(folder_of(path) / kDatabaseName, ignored);
}

std::vector<fs::path> own_files_near(const fs::path& folder, const fs::path& output) {
  std::vector<fs::path> files;
  for (const char* ending : {"", "-wal", "-shm"})
    files.push_back(folder / std::format("{}{}", kDatabaseName, ending));
  std::error_code ignored;
  files.push_back(folder / kMediaFolderName / fs::weakly_canonical(output, ignored).filename());
  return files;
}

Recording::Recording(const fs::path& path) : folder_(folder_of(path)), database_(open_database(folder_)) {
  facts_.release = fact("release").value_or("");
  facts_.backend = fact("backend").value_or("");
  facts_.backend_detail = fact("backend_detail").value_or("");
  facts_.site_file = fact("site_file").value_or("");
  facts_.pictures = value_in(kPictureLevelWords, fact("pictures").value_or(""), PictureLevel::kNone);
  opening_ = first_revision();
}

Recording::~Recording() = default;

void Recording::note_damage(const char* part) const {
  if (std::ranges::count(damage_, part) == 0) damage_.emplace_back(part);
}

bool Recording::salvage(const char* part, const std::function<void()>& read) const {
  if (is_sound(read)) return true;
  note_damage(part);
  return false;
}

std::optional<std::string> Recording::fact(std::string_view key) const {
  std::optional<std::string> value;
  salvage(kFactsPart, [&] {
    Rows row = database_->query("SELECT value FROM facts WHERE key=?", key);
    if (row.next()) value = row.text(0);
  });
  return value;
}

Revision Recording::first_revision() const {
  if (auto revision = read_revision(*database_, 1, folder_)) return std::move(*revision);
  if (const auto site = fact("site")) return revision_from(1, *site, fact("settings").value_or(""), folder_);
  // There is no copy; so fail on the row, with its own cause.
  Rows row = database_->query("SELECT site, settings FROM revisions WHERE id=1");
  const bool found = row.next();
  return revision_from(1, found ? row.bytes(0) : "", found ? row.bytes(1) : "", folder_);
}

Ending Recording::ending() const {
  if (FolderLock::is_held(folder_)) return Ending::kGrowing;
  const std::optional<std::string> word = fact("ending");
  if (!word && std::ranges::count(damage_, kFactsPart) > 0) return Ending::kStopped;  // for all that is known
  return value_in(kEndingWords, word.value_or(""), Ending::kCutOff);
}

bool Recording::smoothed() const {
  return fact("smoothed") == "true";
}

std::optional<Extent> Recording::extent() const {
  const auto first = first_step_in({});
  const auto last = nearest_step(step_below(TimeSpan{}.until_s), -1);
  if (!first || !last) return std::nullopt;
  const bool has_gap =
      std::ranges::count(gaps({first->time_s, last->time_s}), GapKind::kSteps, &Gap::kind) > 0;
  return Extent{*first, *last, first->serial == 0 && !has_gap};
}

TimeSpan Recording::stored_part_of(TimeSpan span) const {
  const std::optional<Extent> all = extent();
  if (!all)
    throw InputError(Place{folder_},
                     damage_.empty() ? "holds no step" : "is damaged: none of its steps can be read");
  const std::optional<StepRecord> first = first_step_in(span);
  if (!first) {
    throw InputError(
        Place{folder_},
        std::format("has no step in that span; it runs from {:.3f} to {:.3f} s{}", all->first.time_s,
                    all->last.time_s, damage_.empty() ? "" : ", and is damaged"));
  }
  return {first->time_s, step_at(span.until_s).value_or(*first).time_s};
}

EngineDescription Recording::description() const {
  const std::optional<Extent> stored = extent();
  const Revision first = stored ? revision(stored->first.revision) : opening_;
  return {first.site,
          first.settings,
          watched_volume(*first.site),
          facts_.backend,
          facts_.backend_detail,
          stored ? stored->first.time_s : 0,
          stored ? std::optional(stored->last.time_s) : std::nullopt};
}

std::optional<FusionResult> Recording::tracks_at(std::int64_t number) const {
  std::optional<FusionResult> result;
  salvage("the tracks", [&] {
    Rows row = database_->query("SELECT crc, data FROM points WHERE step=?", number);
    if (!row.next()) return;
    if (row.is_null(0) || crc32_of(row.bytes(1)) != row.whole(0)) throw DamagedData();
    std::vector<TrackPoint> tracks = decode_points(row.bytes(1));
    result.emplace(static_cast<double>(number) / opening_.settings.system.target_fps, std::move(tracks));
  });
  if (!result) return result;
  // Whoever finds the step tells of damage to this row.
  is_sound([&] {
    Rows row = database_->query("SELECT flags, faint_sigma, faint_cameras FROM steps WHERE step=?", number);
    if (!row.next()) return;
    const int flags = row.small(0);
    result->cells_overflowed = (flags & kCellsOverflowedFlag) != 0;
    result->tracks_overflowed = (flags & kTracksOverflowedFlag) != 0;
    if (!row.is_null(1))
      result->faint = {static_cast<float>(row.real(1)), row.small(2), (flags & kFaintLimitedFlag) != 0};
  });
  return result;
}

std::optional<StepMotion> Recording::motion_at(std::int64_t number) const {
  std::optional<StepMotion> result;
  salvage("the motion", [&] {
    Rows row = database_->query("SELECT data FROM motion WHERE step=?", number);
    if (!row.next()) return;
    StepMotion motion = decode_motion(row.bytes(0), *opening_.site);
    if (motion.step.number != number) throw DamagedData();
    result = std::move(motion);
  });
  return result;
}

std::shared_ptr<const Preview> Recording::preview_at(int camera, std::int64_t number) const {
  std::shared_ptr<const Preview> preview;
  salvage("the previews", [&] {
    Rows row = database_->query(
        "SELECT step, binning, bits, black, white, jpeg FROM previews "
        "WHERE step BETWEEN ? AND ? AND camera=? ORDER BY step DESC LIMIT 1",
        number - step_below(1), number, camera);
    if (!row.next()) return;
    preview = decode_preview(
        {camera, row.whole(0), row.small(1), row.small(2), row.small(3), row.small(4), row.text(5)});
  });
  return preview;
}

Revision Recording::revision(std::int64_t id) const {
  if (id == opening_.id) return opening_;
  if (last_asked_.site && last_asked_.id == id) return last_asked_;
  std::optional<Revision> found = read_revision(*database_, id, folder_);
  if (found && found->site->cameras.size() == opening_.site->cameras.size()) {
    last_asked_ = std::move(*found);
  } else {
    note_damage(kRevisionsPart);
    last_asked_ = opening_;
    last_asked_.id = id;
  }
  return last_asked_;
}

std::vector<FusionResult> Recording::tracks_in(TimeSpan span, double spacing_s) const {
  std::vector<FusionResult> steps;
  const std::int64_t stride = std::max<std::int64_t>(step_above(spacing_s), 1);
  const std::int64_t last = step_below(span.until_s);
  for (auto step = first_step_in(span); step && step->number <= last;
       step = step_after(step->number + stride - 1)) {
    if (auto result = tracks_at(step->number)) steps.push_back(std::move(*result));
  }
  return steps;
}

}  // namespace voxwatch
