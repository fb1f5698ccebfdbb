#include <algorithm>
#include <cmath>
#include <set>

#include "tests/app/cli/footage.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

const std::string kNorth = R"(version: 1
volume: {min: [-5, -5, -5], max: [5, 5, 5]}
cameras:
  - name: north
    source: images
    fps: 30
    size: [64, 48]
    focal: [60, 60]
    centre: [31.5, 23.5]
    position: [20, 0, 0]
    rotation: [[0, 1, 0], [0, 0, -1], [-1, 0, 0]]
)";
const std::string kSite = kNorth + R"(  - name: south
    source: south.csv
    size: [64, 48]
    focal: [60, 60]
    centre: [31.5, 23.5]
    position: [0, -20, 0]
    rotation: [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
)";

std::string site_with(const std::string& old_text, const std::string& new_text) {
  return std::string(kSite).replace(kSite.find(old_text), old_text.size(), new_text);
}

class Track : public ::testing::Test {
 protected:
  Track() {
    for (const char* name : {"images/1.pgm", "images/2.pgm", "images/3.pgm"})
      folder_.write(name, grey_image());
    folder_.write("south.csv", "time,x,y\n0,10,10\n0.1,11,10\n");
  }

  Outcome track(const std::string& site, std::vector<std::string> options = {},
                const std::string& out = "tracks.csv") const {
    options.insert(options.begin(), {"track", folder_.write("site.yaml", site), "--out", folder_ / out});
    return run_voxwatch(options);
  }

  void expect_refusal(const Outcome& outcome, std::initializer_list<std::string_view> parts) const {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, parts));
    EXPECT_FALSE(exists(folder_ / "tracks.csv"));
  }

  ScratchFolder folder_;
};

TEST_F(Track, WritesRowsNearTheTruthAndSumsThemUp) {
  ASSERT_EQ(
      run_voxwatch({"simulate", folder_.write("scene.yaml", small_scenario("2")), "--out", folder_ / "scene"})
          .status,
      0);
  const Outcome outcome = run_voxwatch(
      {"track", folder_ / "scene/site.yaml", "--out", folder_ / "tracks.csv", "--backend", "cpu"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  const std::string table = folder_.read("tracks.csv");
  EXPECT_TRUE(table.starts_with("time,id,x,y,z,vx,vy,vz,sx,sy,sz,cameras,state"));

  const auto rows = rows_of(table);
  const auto truth = rows_of(folder_.read("scene/truth.csv"));
  std::set<std::string> ids;
  for (const auto& row : rows) {
    ids.insert(row.at(1));
    EXPECT_TRUE(std::ranges::any_of(truth,
                                    [&](const auto& flyer) {
                                      const auto off = [&](int column) {
                                        return std::stod(row.at(column)) - std::stod(flyer.at(column));
                                      };
                                      return flyer[0] == row[0] && std::hypot(off(2), off(3), off(4)) < 1;
                                    }))
        << "at " << row[0];
  }
  EXPECT_GT(rows.size(), truth.size() / 2);
  EXPECT_TRUE(mentions(outcome.err, {"Back end: cpu (", "Tracked 2.0 s (240 frames)",
                                     "on cpu: " + std::to_string(ids.size()) + " tracks, " +
                                         std::to_string(rows.size()) + " rows"}));
}

TEST_F(Track, WritesOnlyTheTableToStandardOutputAndHeedsADuration) {
  const Outcome outcome = run_voxwatch(
      {"track", folder_.write("scene.yaml", small_scenario("60")), "--out", "-", "--duration", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(outcome.out.starts_with("time,id,"));
  ASSERT_FALSE(rows_of(outcome.out).empty());
  EXPECT_EQ(rows_of(outcome.out).back().at(0), "0.966667");
  EXPECT_TRUE(mentions(outcome.err, {"(120 frames)"}));
}

TEST_F(Track, CtrlCLeavesAWholeTableAndNothingElse) {
  const ScratchFolder out;
  const Outcome outcome = interrupt_while_writing(
      {"track", folder_.write("scene.yaml", small_scenario("3000")), "--out", out / "tracks.csv"}, out);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string table = out.read("tracks.csv");
  ASSERT_TRUE(table.ends_with('\n'));
  const auto rows = rows_of(table);
  const auto columns = 1 + std::ranges::count(table.substr(0, table.find('\n')), ',');
  for (const auto& row : rows) ASSERT_EQ(std::ssize(row), columns);
  EXPECT_TRUE(mentions(outcome.err, {"Interrupted after", " " + std::to_string(rows.size()) + " rows"}));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(out.path()), {}), 1);
}

TEST_F(Track, PrintsTheAlertsOfAZoneAndStillSucceeds) {
  const std::string scenario = folder_.write("scenario.yaml", small_scenario("1"));
  ASSERT_EQ(run_voxwatch({"simulate", scenario, "--out", folder_ / "made"}).status, 0);
  const std::string site =
      folder_.write("made/site.yaml",
                    folder_.read("made/site.yaml") +
                        "zones:\n- {name: sky, cylinder: {centre: [0, 0], radius: 900}, height: [0, 900]}\n"
                        "- {name: cellar, box: {min: [0, 0], max: [1, 1]}, height: [-900, -800]}\n");
  const Outcome tracked = run_voxwatch({"track", site, "--out", folder_ / "tracks.csv"});
  EXPECT_EQ(tracked.status, 0);
  EXPECT_TRUE(mentions(tracked.err, {"warning: Track 1 entered zone 'sky'"}));
  const Outcome checked = run_voxwatch({"check", site});
  EXPECT_TRUE(mentions(checked.out, {"Zone sky", "900.00 m around (0.00, 0.00) m"}));
  EXPECT_TRUE(mentions(checked.err, {"zone 'cellar' lies outside the volume along z"}));
}

TEST_F(Track, WithNothingToSeeWritesAHeaderAndSaysWhichCameraSawNothing) {
  const Outcome outcome = track(kSite, {"--live"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(std::ranges::count(folder_.read("tracks.csv"), '\n'), 1);
  EXPECT_TRUE(mentions(outcome.err, {"0 tracks, 0 rows", "Camera 'north' saw no motion"}));
}

TEST_F(Track, ACameraThatFailsMidwayGivesStatus2ButKeepsTheTable) {
  folder_.write("images/3.pgm", "P5 32 24 255\n" + std::string(32 * 24, 'd'));
  const Outcome outcome = track(kSite);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"3.pgm", "1 camera ended early"}));
  EXPECT_TRUE(folder_.read("tracks.csv").starts_with("time,id,"));
}

TEST_F(Track, RefusesAMissingFile) {
  expect_refusal(track(site_with("south.csv", "gone.mp4")),
                 {"site.yaml:13", "'south'", "gone.mp4", "No such file"});
  expect_refusal(run_voxwatch({"track", folder_ / "gone.yaml", "--out", folder_ / "tracks.csv"}),
                 {"gone.yaml", "No such file"});
}

TEST_F(Track, RefusesAWrongPictureSize) {
  expect_refusal(track(site_with("[64, 48]", "[80, 48]")), {"site.yaml:5", "'north'", "64 x 48", "[80, 48]"});
}

TEST_F(Track, RefusesAMatrixThatIsNoRotation) {
  expect_refusal(track(site_with("[[0, 1, 0]", "[[0, 2, 0]")), {"site.yaml:11", "rotation"});
}

TEST_F(Track, RefusesAnUnknownKey) {
  expect_refusal(track(site_with("fps:", "fsp:")), {"site.yaml:6", "fsp"});
  expect_refusal(track(kSite, {"--set", "motion.bining=2"}), {"motion.bining"});
}

TEST_F(Track, RefusesASingleCamera) {
  expect_refusal(track(kNorth), {"site.yaml:4", "'north' is the only camera"});
}

TEST_F(Track, RefusesCudaWithNoDevice) {
  expect_refusal(track(kSite, {"--backend", "cuda", "--set", "gpu.device_id=63"}), {"no CUDA device"});
}

TEST_F(Track, ARefusalLeavesAnEarlierTableAsItWas) {
  folder_.write("tracks.csv", "earlier");
  EXPECT_EQ(track(kNorth).status, 2);
  EXPECT_EQ(folder_.read("tracks.csv"), "earlier");
}

TEST_F(Track, NeverOverwritesAnInput) {
  const std::string config = folder_.write("config.yaml", "motion: {binning: 1}\n");
  folder_.write("site.yaml", kSite);
  for (const char* input : {"site.yaml", "config.yaml", "images/../south.csv", "images/2.pgm"}) {
    const std::string before = folder_.read(input);
    expect_refusal(track(kSite, {"--config", config}, input), {"is an input"});
    EXPECT_EQ(folder_.read(input), before);
  }
}

}  // namespace
}  // namespace voxwatch::testing
