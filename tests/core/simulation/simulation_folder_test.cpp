#include "core/simulation/simulation_folder.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <array>

#include "core/capture/file_source.h"
#include "core/scoring/path_table.h"
#include "core/simulation/simulated_site.h"
#include "core/site/site_file.h"
#include "tests/core/simulation/pictures.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

bool go_on(double /*saved_s*/) {
  return true;
}

// Two cameras that differ in depth, size and rate. The rate has no round period, and one name is no file's.
Scenario unlike_cameras() {
  Scenario scenario{.duration_s = 0.3,
                    .ring = {.stations = 2, .size = {97, 55}},
                    .picture = {.bits = {8, 16}},
                    .clouds = {.contrast = 40}};
  scenario.cameras = Simulation(scenario).cameras();
  scenario.cameras[1].name = "../west: 2";
  scenario.cameras[1].size = {100, 61};
  scenario.cameras[1].fps = 59.94;
  scenario.errors.clock_spread_frames = 1;
  return scenario;
}

// Gives how many frames the source has.
int expect_frames_of(const SimulatedCamera& camera, const SiteCamera& saved) {
  const auto source = is_scenario(saved.source) ? open_simulated_source(saved) : open_file_source(saved);
  EXPECT_EQ(source->info().format, camera.format());
  PicturePool pool(camera.format(), 2);
  int count = 0;
  for (; const auto frame = source->next(&pool); ++count) {
    EXPECT_NEAR(frame->source_time_s, count / camera.fps(), 1e-9);
    EXPECT_TRUE(testing::levels_of(frame->picture) == testing::rendered(camera, count)) << count;
  }
  return count;
}

class SavedPictures : public ::testing::TestWithParam<Footage> {
 protected:
  const Simulation simulation_{unlike_cameras()};
  const testing::ScratchFolder folder_;
};

TEST_P(SavedPictures, ReadBackExactlyFromAFolderThatWasMoved) {
  EXPECT_EQ(save_simulation(simulation_, GetParam(), folder_ / "out", go_on), 0.3);
  std::filesystem::rename(folder_ / "out", folder_ / "moved");
  const Site site = read_site(folder_ / "moved/site.yaml");
  EXPECT_EQ(expect_frames_of({simulation_, 0}, site.cameras.at(0)), 9);
  EXPECT_EQ(expect_frames_of({simulation_, 1}, site.cameras.at(1)), 18);
}

TEST_P(SavedPictures, AreWholeAndShorterWhenTheWorkIsStopped) {
  EXPECT_EQ(
      save_simulation(simulation_, GetParam(), folder_.path(), [](double time_s) { return time_s < 0.09; }),
      0.1);
  const Site site = read_site(folder_ / "site.yaml");
  EXPECT_EQ(expect_frames_of({simulation_, 0}, site.cameras.at(0)), 3);
  EXPECT_EQ(expect_frames_of({simulation_, 1}, site.cameras.at(1)), 6);
  EXPECT_EQ(read_paths(folder_ / "truth.csv").at(4).size(), 3);
}

std::string kind_name(const ::testing::TestParamInfo<Footage>& kind) {
  return std::array{"Video", "Images", "None"}.at(kind.index);
}

INSTANTIATE_TEST_SUITE_P(Footage, SavedPictures,
                         ::testing::Values(Footage::kVideo, Footage::kImages, Footage::kNone), kind_name);

TEST(SimulationFolder, DetectionsAndTruthReadBack) {
  const Simulation simulation(unlike_cameras());
  const testing::ScratchFolder folder;
  save_simulation(simulation, Footage::kDetections, folder.path(), go_on);

  const auto source = open_file_source(read_site(folder / "site.yaml").cameras.at(1));
  ASSERT_TRUE(source->next(nullptr));
  const Frame frame = source->next(nullptr).value();
  const std::vector<Vec2> points = SimulatedCamera(simulation, 1).detections(1);
  EXPECT_NEAR(frame.source_time_s, 1 / 59.94, 1e-6);
  ASSERT_EQ(frame.points.size(), points.size());
  ASSERT_FALSE(points.empty());
  for (const Vec2 point : points) {
    EXPECT_TRUE(std::ranges::any_of(frame.points, [&](Vec2 read) { return norm(read - point) < 1e-3; }));
  }

  const PathPoint last = read_paths(folder / "truth.csv").at(2).back();
  EXPECT_NEAR(last.time_s, 8 / 30.0, 1e-6);
  EXPECT_LT(norm(last.position - simulation.flights()[2].position(8 / 30.0)), 1e-5);
}

TEST(SimulationFolder, LeavesAFolderThatHoldsFilesAlone) {
  const testing::ScratchFolder folder;
  folder.write("truth.csv", "mine");
  EXPECT_THAT([&] { save_simulation(Simulation(Scenario{}), Footage::kNone, folder.path(), go_on); },
              ThrowsMessage<InputError>(HasSubstr("not an empty folder")));
  EXPECT_EQ(folder.read("truth.csv"), "mine");
}

TEST(SimulationFolder, RefusesFootageThatNoDiskCouldHold) {
  const testing::ScratchFolder folder;
  const Simulation simulation(
      Scenario{.duration_s = 86'400, .ring = {.size = {16384, 16384}, .fps = 1000}, .flyers = {.count = 0}});
  EXPECT_THAT(
      [&] { save_simulation(simulation, Footage::kVideo, folder / "out", [](double) { return false; }); },
      ThrowsMessage<InputError>(HasSubstr("GB are free")));
  EXPECT_FALSE(std::filesystem::exists(folder / "out"));
}

}  // namespace
}  // namespace voxwatch
