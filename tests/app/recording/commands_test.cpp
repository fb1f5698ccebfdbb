// Recording, replay and export as a user runs them.
#include <gtest/gtest.h>

#include <cstring>
#include <deque>
#include <format>
#include <random>

#include "core/recording/playback.h"
#include "core/recording/stored_source.h"
#include "tests/app/cli/footage.h"
#include "tests/support/messages.h"
#include "tests/support/test_data.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

// The first so many columns, with no header.
std::string plain_rows(const std::string& table, std::size_t columns = 8) {
  std::string plain;
  for (const auto& row : rows_of(table)) {
    for (std::size_t i = 0; i < columns; ++i) plain += row.at(i) + (i + 1 < columns ? "," : "\n");
  }
  return plain;
}

class Commands : public ::testing::Test {
 protected:
  // Gives what it wrote.
  std::string run(std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--out", "-"});
    outcome_ = run_voxwatch(std::move(arguments));
    return outcome_.out;
  }

  std::string record(const fs::path& site, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"track", site, "--record", folder_, "--set", "recording.reserve_gb=0"});
    std::string table = run(std::move(more));
    EXPECT_EQ(outcome_.status, 0) << outcome_.err;
    EXPECT_GT(table.size(), 5000);
    return table;
  }

  ScratchFolder scratch_;
  fs::path scenario_ = scratch_.write("scene.yaml", small_scenario("2"));
  fs::path folder_ = scratch_ / "recording";
  Outcome outcome_;
};

TEST_F(Commands, ReplayAndExportGiveTheTableThatTrackWrote) {
  const std::string table = record(scenario_, {"--set", "tracking.cruise_jerk=5"});
  EXPECT_TRUE(mentions(outcome_.err, {"Recorded 0.00 to 1.97 s"}));
  EXPECT_TRUE(run({"replay", folder_}) == table);
  EXPECT_TRUE(mentions(outcome_.err, {"bit for bit"}));
  EXPECT_TRUE(table.ends_with(plain_rows(run({"export", folder_}), rows_of(table)[0].size())));
  EXPECT_TRUE(run({"replay", folder_, "--site", scenario_}) == table);

  EXPECT_TRUE(run({"replay", folder_, "--smooth"}) ==
              run({"track", scenario_, "--smooth", "--set", "tracking.cruise_jerk=5"}));
  EXPECT_TRUE(run({"replay", folder_, "--set", "tracking.cruise_jerk=2"}) != table);
  EXPECT_TRUE(run({"replay", folder_, "--preset", "sky"}) ==
              run({"replay", folder_, "--set", "tracking.cruise_jerk=2"}));
  EXPECT_EQ(rows_of(run({"replay", folder_, "--from", "1", "--until", "1.1"})).size(), 4 * 3);
}

TEST_F(Commands, ARunThatSmoothedIsReplayedAndExportedSmoothed) {
  const std::string table = record(scenario_, {"--smooth"});
  EXPECT_TRUE(run({"replay", folder_}) == table);
  EXPECT_TRUE(mentions(outcome_.err, {"are smoothed, as that run's table was"}));
  EXPECT_TRUE(plain_rows(run({"export", folder_, "--smooth"})) == plain_rows(table));
  const std::string plain = run({"replay", folder_, "--no-smooth"});
  EXPECT_TRUE(mentions(outcome_.err, {"was smoothed, and this one is not"}));
  EXPECT_TRUE(plain != table && plain_rows(run({"export", folder_})) == plain_rows(plain));
  EXPECT_TRUE(mentions(outcome_.err, {"--smooth"}));
}

TEST_F(Commands, WrongUseIsNamedAndChangesNothing) {
  const std::string table = record(scenario_);
  for (const auto& [arguments, words] : std::map<std::vector<std::string>, std::string>{
           {{"track", scenario_, "--record", folder_}, "already holds a recording"},
           {{"replay", scenario_}, "is not a recording"},
           {{"replay", folder_, "--set", "motion.peak_sigma=5"}, "acts on the pictures"},
           {{"replay", folder_, "--set", "carving.min_cameras=5"}, "only 4 cameras"},
           {{"replay", folder_, "--from", "7"}, "runs from 0.000 to 1.967 s"},
           {{"export", folder_, "--format", "kml"}, "'origin'"}}) {
    run(arguments);
    EXPECT_EQ(outcome_.status, 2) << words;
    EXPECT_TRUE(mentions(outcome_.err, {words}));
  }
  EXPECT_EQ(run_voxwatch({"export", folder_, "--out", scratch_ / "tracks.xyz"}).status, 2);
  EXPECT_EQ(run_voxwatch({"replay", folder_, "--out", folder_ / "recording.sqlite"}).status, 2);
  EXPECT_TRUE(run({"replay", folder_}) == table);
}

TEST_F(Commands, TheTableMayStandInTheRecordingButNotReplaceIt) {
  const auto track_into = [&](const char* name) {
    return run_voxwatch({"track", scenario_, "--duration", "0.2", "--record", folder_, "--out",
                         folder_ / name, "--set", "recording.reserve_gb=0"})
        .status;
  };
  EXPECT_EQ(track_into("recording.sqlite"), 2);
  EXPECT_EQ(track_into("tracks.csv"), 0);
  EXPECT_EQ(run({"replay", folder_}), scratch_.read("recording/tracks.csv"));
}

TEST_F(Commands, AVtiHoldsTheVoxelsWhereTheTracksAre) {
  const auto point = rows_of(record(scenario_)).back();
  const std::string image = run({"export", folder_, "--format", "vti", "--cells", "20", "--from", point[0]});
  const auto numbers_of = [&](const std::string& key) {
    return std::istringstream(image.substr(image.find(key) + key.size(), 200));
  };
  auto extent = numbers_of("WholeExtent=\"");
  auto origin = numbers_of("Origin=\"");
  auto spacing = numbers_of("Spacing=\"");
  std::int64_t index = 0;
  std::int64_t cells = 1;
  for (int axis = 0; axis < 3; ++axis) {
    int last = 0;
    double first_m = 0;
    double edge_m = 0;
    extent >> last >> last;
    origin >> first_m;
    spacing >> edge_m;
    index += cells * std::lround((std::stod(point[2 + axis]) - first_m) / edge_m);
    cells *= last + 1;
  }
  std::vector<float> seconds(cells);
  std::memcpy(seconds.data(), &image[image.find("\"raw\">_") + 7 + 8], cells * sizeof(float));
  EXPECT_FLOAT_EQ(seconds.at(index), 1.0F / 30);
  EXPECT_GT(std::ranges::count(seconds, 0), cells * 9 / 10);
}

// Its files are never made anew: every later release must read them as they are.
TEST_F(Commands, TheRecordingOfVersion1StillOpens) {
  const fs::path fixture = fs::path(VOXWATCH_SOURCE_FOLDER) / "tests/app/recording/version-1";
  fs::copy(fixture, scratch_.path(), fs::copy_options::recursive);
  const std::string tracks = plain_rows(scratch_.read("tracks.csv"));
  EXPECT_TRUE(plain_rows(run({"export", folder_, "--original"})) == tracks);
  EXPECT_TRUE(
      mentions(run({"export", folder_, "--format", "summary"}), {"\n1,kite,", "2026-05-01T04:30:00."}));
  // A later tracker may differ a little.
  const auto rows = static_cast<double>(std::ranges::count(tracks, '\n'));
  EXPECT_NEAR(static_cast<double>(rows_of(run({"replay", folder_})).size()), rows, rows / 3);
  EXPECT_NEAR(static_cast<double>(rows_of(run({"replay", folder_, "--set", "motion.peak_sigma=7.5"})).size()),
              rows, rows / 3);
  EXPECT_EQ(outcome_.err.find("warning"), std::string::npos) << outcome_.err;
  Playback playback(folder_);
  EXPECT_TRUE(playback.snapshot(playback.recording().step_at(1).value_or(StepRecord{}))->cameras[0].preview);
  EXPECT_EQ(playback.recording().bookmarks().at(0).text, "a note");
  EXPECT_FALSE(playback.recording().alerts().empty());
}

// Each run plays live and shows its tracks on standard output, which says how far it had come.
void expect_to_survive_kill(const fs::path& folder, const std::string& shown) {
  SCOPED_TRACE(folder.string());
  const Recording recording(folder);
  EXPECT_EQ(recording.ending(), Ending::kCutOff);
  const auto rows = rows_of(shown.substr(0, shown.rfind('\n') + 1));
  const double reached_s = rows.empty() ? 0 : std::stod(rows.back()[0]);
  EXPECT_GE(recording.extent().value_or(Extent{}).last.time_s, reached_s - 1);
  const std::string replayed = run_voxwatch({"replay", folder, "--out", "-"}).out;
  EXPECT_TRUE(!replayed.empty() && (shown.starts_with(replayed) || replayed.starts_with(shown)));

  double pictured_s = 0;
  if (const auto source = open_stored_pictures(folder, 0, {})) {
    PicturePool pool(source->info().format.value_or(PictureFormat{}), 1);
    while (const auto frame = source->next(&pool)) pictured_s = frame->source_time_s;
    EXPECT_TRUE(source->take_notices().empty());
  }
  EXPECT_GE(pictured_s, reached_s - 1);
}

TEST_F(Commands, AfterAKillAtFiftyMomentsARecordingLacksAtMostItsLastSecond) {
  constexpr int kKills = 50, kAtOnce = 10;
  const fs::path scenario = scratch_.write(
      "long.yaml",
      "version: 1\nscenario:\n  duration_s: 100\n  ring: {stations: 3, size: [96, 64], fps: 15}\n"
      "  flyers: {count: 2}\n");
  std::mt19937 dice(6);  // NOLINT(bugprone-random-generator-seed): the moments are seeded
  int with_tracks = 0;
  for (int first = 0; first < kKills; first += kAtOnce) {
    const auto folder_of = [&](int i) { return scratch_ / std::to_string(first + i); };
    std::deque<Program> programs;
    std::vector<std::jthread> killers;
    for (int i = 0; i < kAtOnce; ++i) {
      const Program& program = programs.emplace_back(
          "voxwatch",
          std::vector<std::string>{"track", scenario, "--out", "-", "--live", "--backend", "cpu", "--record",
                                   folder_of(i), "--set", "recording.pictures=everything", "--set",
                                   "recording.segment_s=0.7", "--set", "recording.reserve_gb=0"});
      killers.emplace_back(
          [&program, folder = folder_of(i), after = std::chrono::milliseconds(dice() % 2500)] {
            for (int tries = 0; tries < 20'000 && !is_recording(folder); ++tries)
              std::this_thread::sleep_for(std::chrono::milliseconds(3));
            std::this_thread::sleep_for(after);
            program.signal(SIGKILL);
          });
    }
    killers.clear();
    for (int i = 0; i < kAtOnce; ++i) {
      const Outcome outcome = programs[i].wait();
      ASSERT_EQ(outcome.status, 128 + SIGKILL) << outcome.err;
      expect_to_survive_kill(folder_of(i), outcome.out);
      with_tracks += rows_of(outcome.out).empty() ? 0 : 1;
    }
  }
  EXPECT_GT(with_tracks, kKills / 5);
}

class RealFootage : public Commands, public ::testing::WithParamInterface<std::string> {};

TEST_P(RealFootage, ReplaysByteForByte) {
  SKIP_WITHOUT_TEST_DATA();
  const std::string table = record(
      test_data() / GetParam() / "site.yaml",
      {"--preset", GetParam() == "beam-walk" ? "close" : "sky", "--set", "recording.pictures=everything"});
  EXPECT_TRUE(run({"replay", folder_}) == table);
  EXPECT_TRUE(mentions(outcome_.err, {"bit for bit"}));
}

INSTANTIATE_TEST_SUITE_P(Each, RealFootage, ::testing::Values("flock", "beam-walk", "flight3"),
                         [](const auto& one) { return one.param.substr(0, one.param.find('-')); });

}  // namespace
}  // namespace voxwatch::testing
