#include "core/recording/checkpoints.h"

#include <algorithm>

#include "core/recording/database.h"
#include "core/recording/step_codec.h"

namespace voxwatch {
namespace {

constexpr const char* kPart = "the tracker's checkpoints";

}  // namespace

int checkpoint_interval_s(const RecordingSettings& settings) {
  constexpr double kQuarterDayS = 86'400 / 4.0;
  if (settings.max_age_days <= 0) return kLongestCheckpointIntervalS;
  return static_cast<int>(
      std::clamp<double>(settings.max_age_days * kQuarterDayS, 1, kLongestCheckpointIntervalS));
}

void store_checkpoint(Database& database, std::int64_t step, std::string_view data) {
  database.run("INSERT INTO checkpoints VALUES(?,?,?)", step, std::string_view(VOXWATCH_VERSION),
               Binary{data});
}

std::optional<std::int64_t> checkpoint_until(const Recording& recording, std::int64_t step) {
  std::optional<std::int64_t> found;
  recording.salvage(kPart, [&] {
    Database& database = recording.database();
    if (!database.has_table("checkpoints")) return;
    Rows row = database.query("SELECT step FROM checkpoints WHERE step<=? ORDER BY step DESC LIMIT 1", step);
    if (row.next()) found = row.whole(0);
  });
  return found;
}

LoadedCheckpoint load_checkpoint(const Recording& recording, std::int64_t step) {
  LoadedCheckpoint loaded{.lack = "the recording has no checkpoint there"};
  const auto site = recording.revision(1).site;
  const bool sound = recording.salvage(kPart, [&] {
    Database& database = recording.database();
    if (!database.has_table("checkpoints")) return;
    Rows row = database.query("SELECT release, data FROM checkpoints WHERE step=?", step);
    if (!row.next()) return;
    if (row.bytes(0) != VOXWATCH_VERSION) {
      loaded.lack = "its checkpoint is of another release";
      return;
    }
    loaded.checkpoint = decode_checkpoint(row.bytes(1), step, *site);
    loaded.lack.clear();
  });
  if (!sound) loaded.lack = "its checkpoint is damaged";
  return loaded;
}

}  // namespace voxwatch
