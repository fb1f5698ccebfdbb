#include <algorithm>

#include "tests/app/cli/footage.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

class Detect : public ::testing::Test {
 protected:
  // From the tenth image on, a dark speck two pixels wide crosses row 30.
  Detect() {
    for (int frame = 0; frame < 13; ++frame) {
      std::string image = grey_image();
      if (frame >= 10) image.replace(image.size() - 18 * 64 + 4 * frame, 2, 2, '\x14');
      folder_.write("images/" + std::to_string(frame) + ".pgm", image);
    }
  }

  Outcome detect(const std::string& out = "found.csv") const {
    return run_voxwatch({"detect", folder_ / "images", "--fps", "20", "--out", folder_ / out, "--backend",
                         "cpu", "--set", "motion.warm_up_frames=5"});
  }

  ScratchFolder folder_;
};

TEST_F(Detect, ListsASpeckAtItsSourceTimeAndPixel) {
  const Outcome outcome = detect();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(mentions(outcome.err, {"Back end: cpu (", "Searched 13 frames", "3 detections"}));
  EXPECT_TRUE(folder_.read("found.csv")
                  .starts_with("time,x,y,width,height,area,contrast,picture_width,picture_height\n"));
  const auto rows = rows_of(folder_.read("found.csv"));
  ASSERT_EQ(rows.size(), 3U);
  for (int i = 0; i < 3; ++i) {
    const std::vector<double> expected{(10 + i) / 20.0, 40.5 + 4 * i, 30, 2, 1, 2};
    for (int column = 0; column < 6; ++column)
      EXPECT_NEAR(std::stod(rows[i].at(column)), expected[column], 0.01);
    EXPECT_NEAR(std::stod(rows[i].at(6)), 20 - 100, 1);
  }
}

TEST_F(Detect, WhatItWritesCanBeTrackedInPlaceOfTheFootage) {
  ASSERT_EQ(
      run_voxwatch({"simulate", folder_.write("scene.yaml", small_scenario("1")), "--out", folder_ / "scene"})
          .status,
      0);
  std::string site = folder_.read("scene/site.yaml");
  for (const std::string camera : {"cam1", "cam2", "cam3", "cam4"}) {
    const std::string video = "footage/" + camera + ".nut";
    const std::string table = camera + ".csv";
    ASSERT_EQ(run_voxwatch({"detect", folder_ / "scene" / video, "--out", folder_ / "scene" / table}).status,
              0);
    site.replace(site.find(video), video.size(), table);
  }
  const Outcome outcome = run_voxwatch({"track", folder_.write("scene/tables.yaml", site), "--out", "-"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto rows = rows_of(outcome.out);
  EXPECT_EQ(std::ranges::count_if(rows, [](const auto& row) { return row[0] == "0.900000"; }), 3)
      << "one for each flyer";
}

TEST_F(Detect, CtrlCLeavesAWholeTable) {
  const ScratchFolder out;
  const Outcome outcome = interrupt_while_writing(
      {"detect", folder_.write("scene.yaml", small_scenario("3000")), "--out", out / "found.csv"}, out);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string table = out.read("found.csv");
  ASSERT_TRUE(table.ends_with('\n'));
  const auto rows = rows_of(table);
  for (const auto& row : rows) ASSERT_EQ(row.size(), 9U);
  EXPECT_TRUE(
      mentions(outcome.err, {"Interrupted after", " " + std::to_string(rows.size()) + " detections"}));
}

TEST_F(Detect, KeepsWhatCameBeforeAFault) {
  folder_.write("images/12.pgm", "P5 32 24 255\n" + std::string(32 * 24, 'd'));
  const Outcome outcome = detect();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"12.pgm"}));
  EXPECT_EQ(rows_of(folder_.read("found.csv")).size(), 2U);
}

TEST_F(Detect, RefusesAMissingSourceAndWritesNothing) {
  const Outcome outcome = run_voxwatch({"detect", folder_ / "gone.mp4", "--out", folder_ / "found.csv"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"gone.mp4", "No such file"}));
  EXPECT_FALSE(exists(folder_ / "found.csv"));
}

TEST_F(Detect, MayWriteBesideItsImagesButNeverOverOne) {
  EXPECT_EQ(detect("images/found.csv").status, 0);
  EXPECT_EQ(detect("images/found.csv").status, 0);
  const Outcome outcome = detect("images/0.pgm");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"is an input"}));
  EXPECT_EQ(folder_.read("images/0.pgm"), grey_image());
}

}  // namespace
}  // namespace voxwatch::testing
