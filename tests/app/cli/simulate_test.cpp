#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "tests/support/program.h"

namespace voxwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

class Simulate : public ::testing::Test {
 protected:
  Outcome simulate(const std::string& out, std::vector<std::string> options) const {
    options.insert(options.begin(), {"simulate", "scenario:demo", "--out", folder_ / out});
    return run_voxwatch(options);
  }

  ScratchFolder folder_;
};

TEST_F(Simulate, WritesVideoASiteAndTheTruthAsItsFlagsSay) {
  const Outcome outcome = simulate("out", {"--width", "64", "--duration", "0.2", "--flyers", "3"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, HasSubstr("Simulated 0.2 s"));
  EXPECT_THAT(folder_.read("out/site.yaml"),
              AllOf(HasSubstr("source: footage/cam6.nut"), HasSubstr("size: [64, 36]")));
  const std::string truth = folder_.read("out/truth.csv");
  EXPECT_THAT(truth, AllOf(StartsWith("time,id,x,y,z\n0.000000,0,"), HasSubstr("\n0.166667,2,")));
  EXPECT_EQ(std::ranges::count(truth, '\n'), 1 + 6 * 3);
}

TEST_F(Simulate, TheSameSeedGivesTheSameBytes) {
  for (const auto& [out, seed] : {std::pair{"first", "5"}, {"again", "5"}, {"other", "6"}}) {
    ASSERT_EQ(simulate(out, {"--width", "64", "--duration", "0.1", "--seed", seed}).status, 0);
  }
  for (const std::string file : {"/footage/cam2.nut", "/truth.csv", "/site.yaml"}) {
    EXPECT_TRUE(folder_.read("first" + file) == folder_.read("again" + file)) << file;
    EXPECT_FALSE(folder_.read("first" + file) == folder_.read("other" + file)) << file;
  }
}

TEST_F(Simulate, WithNoFootageTheSavedScenarioHoldsTheOverrides) {
  ASSERT_EQ(simulate("out", {"--footage", "none", "--duration", "1", "--flyers", "7", "--seed", "3"}).status,
            0);
  EXPECT_THAT(folder_.read("out/site.yaml"), HasSubstr("source: scenario.yaml"));
  const Outcome score = run_voxwatch(
      {"score", folder_ / "out/truth.csv", folder_ / "out/scenario.yaml", "--gate", "0.001", "--json"});
  EXPECT_THAT(score.out, AllOf(HasSubstr(R"("recall": 1.0)"), HasSubstr(R"("tracks": 7,)")));
}

TEST_F(Simulate, CheckAcceptsEachKindOfFootageAndAScenarioItself) {
  std::vector<std::string> sites{"scenario:demo"};
  for (const std::string footage : {"video", "images", "detections", "none"}) {
    ASSERT_EQ(simulate(footage, {"--footage", footage, "--width", "64", "--duration", "0.2"}).status, 0);
    sites.push_back(folder_ / footage / "site.yaml");
  }
  for (const std::string& site : sites) {
    const Outcome outcome = run_voxwatch({"check", site});
    EXPECT_THAT(outcome.out, HasSubstr("6 cameras, ready to track")) << site;
    EXPECT_EQ(outcome.err, "") << site;
  }
}

TEST_F(Simulate, CtrlCLeavesAShorterWholeFolder) {
  Program program("voxwatch", {"simulate", "scenario:demo", "--out", folder_ / "out", "--width", "32",
                               "--duration", "3000", "--flyers", "1", "--footage", "images"});
  while (!std::filesystem::exists(folder_ / "out/footage/cam6/000003.png") && program.err_so_far().empty()) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  program.signal(SIGINT);
  const Outcome outcome = program.wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("Interrupted after"));
  EXPECT_THAT(folder_.read("out/site.yaml"), HasSubstr("footage/cam6"));
  const auto images = std::distance(std::filesystem::directory_iterator(folder_ / "out/footage/cam6"), {});
  EXPECT_EQ(std::ranges::count(folder_.read("out/truth.csv"), '\n'), 1 + images);
}

TEST_F(Simulate, RefusesAnOutputThatItCannotOrMayNotWrite) {
  folder_.write("taken/notes.txt", "mine");
  for (const std::string out : {"taken", "taken/notes.txt", "taken/notes.txt/below"}) {
    const Outcome outcome = simulate(out, {"--width", "32", "--duration", "1"});
    EXPECT_EQ(outcome.status, 2) << out;
    EXPECT_THAT(outcome.err, HasSubstr(out));
  }
  EXPECT_EQ(folder_.read("taken/notes.txt"), "mine");
}

TEST_F(Simulate, RefusesOverridesPastTheLimitsAndWritesNothing) {
  const Outcome outcome = simulate("out", {"--duration", "86400", "--flyers", "10000"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("may be 500000 at most"));
  EXPECT_FALSE(std::filesystem::exists(folder_ / "out"));
}

}  // namespace
}  // namespace voxwatch::testing
