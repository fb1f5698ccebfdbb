#include <nlohmann/json.hpp>

#include "tests/app/cli/footage.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

Outcome bench(std::vector<std::string> options) {
  const ScratchFolder folder;
  options.insert(options.begin(), {"bench", "--scenario", folder.write("scene.yaml", small_scenario("60")),
                                   "--backend", "cpu"});
  return run_voxwatch(options);
}

TEST(Bench, ReportsTheSceneTheBackEndAndTheScoreAsJson) {
  const Outcome outcome =
      bench({"--duration", "1.5", "--flyers", "2", "--json", "--set", "memory.ring_buffer.capacity=4"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_EQ(report["cameras"], 4);
  EXPECT_EQ(report["targets"], 2);
  EXPECT_EQ(report["set_bytes"], 4 * 320 * 180);
  EXPECT_EQ(report["backend"], "cpu");
  EXPECT_TRUE(report["ceilings"]["upload_sets_per_s"].is_null());
  // Fifteen steps follow the first second. The first starts the clock, and the last five drain the queues.
  EXPECT_EQ(report["flat_out"]["sets"], 9);
  EXPECT_EQ(report["flat_out"]["dropped_frames"], 0);
  EXPECT_GT(report["flat_out"]["recall"], 0.9);
  EXPECT_LE(report["paced"]["latency_ms"]["p50"], report["paced"]["latency_ms"]["max"]);
}

TEST(Bench, PrintsATableOfBothRuns) {
  const Outcome outcome = bench({"--duration", "1.5", "--width", "160"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.out, {"4 cameras of 160 x 90, 3 targets", "Back end: cpu (", "Flat out",
                                     "At the cameras' pace", "Sets/s", "Recall"}));
}

TEST(Bench, RefusesFootageThatNoMemoryCouldHold) {
  const Outcome outcome = bench({"--duration", "80000", "--width", "16384", "--flyers", "0"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"GB of memory", "--width or --duration"}));
}

TEST(Bench, RefusesARunThatLeavesNothingToTime) {
  const Outcome outcome =
      bench({"--duration", "1.5", "--width", "64", "--set", "memory.ring_buffer.capacity=30"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"longer --duration"}));
}

}  // namespace
}  // namespace voxwatch::testing
