// A damaged database gives up all that is left in it, and what is lost is told.
#include <random>
#include <sstream>

#include "core/recording/notes.h"
#include "core/recording/playback.h"
#include "core/recording/shortfall.h"
#include "tests/core/recording/recorded_run.h"

namespace voxwatch::testing {
namespace {

constexpr std::size_t kPageBytes = 16384;

class Damage : public RecordedRun {
 protected:
  Damage() {
    Scenario scenario = three_flyers(2);
    scenario.flyers.count = 10;
    simulation_ = Simulation(scenario);
    site_ = simulation_.site();
    settings_.system.target_fps = 240;  // so that each table of steps fills several pages
    folder_ = scratch_ / "whole";
    record();
    Notes(folder_).add_bookmark(1, "a note");
    bytes_ = scratch_.read("whole/recording.sqlite");
    folder_ = scratch_ / "damaged";
  }

  // As an export and a console would.
  void read(const std::string& bytes) {
    std::filesystem::remove_all(folder_);
    scratch_.write("damaged/recording.sqlite", bytes);
    Playback playback(folder_);
    const Recording& recording = playback.recording();
    Shortfall shortfall(recording, {});
    stored_.clear();
    for (auto step = recording.first_step_in({}); step; step = recording.step_after(step->number)) {
      const std::optional<FusionResult> result = recording.tracks_at(step->number);
      shortfall.pass(*step, result.has_value());
      if (result) stored_ += track_rows(*result);
    }
    if (const auto step = recording.step_at(1.5)) playback.snapshot(*step, {.voxels = false});
    whole_ = stored_ == table_ && recording.bookmarks().size() == 1 && recording.edits().empty() &&
             recording.activity().size() == 2 && recording.steps_in({}).size() == steps_.size() &&
             !recording.track_spans().empty() && recording.alerts().empty();
    told_.clear();
    for (const std::string& sentence : shortfall.sentences()) told_ += sentence + "\n";
  }

  std::string bytes_;
  std::string stored_, told_;
  bool whole_ = false;
};

TEST_F(Damage, ToAnyOnePageButTheFirstLeavesEveryTrackToExportOrToReplay) {
  std::mt19937 dice(6);  // NOLINT(bugprone-random-generator-seed): the damage is seeded
  int replays = 0;
  for (std::size_t page = 1; page < bytes_.size() / kPageBytes; ++page) {
    SCOPED_TRACE(page);
    std::string bytes = bytes_;
    // Zeros or noise, over all of it or over the half that holds its first rows.
    const std::size_t spared = dice() % 2 * kPageBytes / 2;
    const std::uint32_t noise = dice() % 2;
    for (std::size_t i = spared; i < kPageBytes; ++i)
      bytes[page * kPageBytes + i] = static_cast<char>(dice() * noise);
    read(bytes);
    if (!whole_) {
      EXPECT_TRUE(mentions(told_, {"damaged"}));
    }
    if (stored_ == table_ || replays++ % 6 != 0) continue;
    EXPECT_TRUE(replayed() == table_);
    EXPECT_TRUE(!report_.differs_from_s && report_.uncompared_steps > 0);
  }
  EXPECT_GT(replays, 10);
}

TEST_F(Damage, ByTruncationLeavesTheBeginningAndSaysWhereItEnds) {
  for (const std::size_t size :
       {bytes_.size() / 4 * 3 / kPageBytes * kPageBytes, bytes_.size() / 4 * 3 + 999}) {
    const std::string bytes = bytes_.substr(0, size);
    read(bytes);
    // A page that is cut in two keeps its later rows, as SQLite fills it from the end.
    std::istringstream rows(stored_);
    std::size_t place = 0;
    for (std::string row; std::getline(rows, row);) place = table_.find(row, place);
    EXPECT_NE(place, std::string::npos);
    EXPECT_TRUE(table_.starts_with(stored_.substr(0, table_.size() / 2)));
    EXPECT_GT(stored_.size(), table_.size() / 2);
    EXPECT_TRUE(mentions(told_, {"is damaged", "what is left runs from 0.00 to"}));
    EXPECT_GT(replayed().size(), table_.size() / 2);
    EXPECT_FALSE(report_.notices.empty());
    EXPECT_TRUE(scratch_.read("damaged/recording.sqlite") == bytes);
  }
  scratch_.write("damaged/recording.sqlite", bytes_.substr(0, kPageBytes));
  EXPECT_TRUE(mentions(refusal_of([&] { replayed(); }), {"recording.sqlite", "is damaged"}));
}

}  // namespace
}  // namespace voxwatch::testing
