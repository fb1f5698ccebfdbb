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

TEST(Bench, RunsNamedWorkloadsOnTheirOwnScenesAndWithOtherSettings) {
  const Outcome outcome = bench({"--duration", "1.5", "--flyers", "1", "--json", "--workload", "mixed,crowd",
                                 "--workload", "vast", "--vary", "motion.binning=2"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto report = nlohmann::json::parse(outcome.out);
  EXPECT_FALSE(report.contains("paced"));
  EXPECT_EQ(report["mixed"]["scene"]["set_bytes"], 6 * 320 * 180);
  EXPECT_EQ(report["crowd"]["scene"]["targets"], 10);
  EXPECT_GT(report["vast"]["fusion_times_flat_out"]["steady"], 0);
  EXPECT_GT(report["flat_out"]["stage_ms_per_set"]["pixels"], 0);
  EXPECT_EQ(report["flat_out"]["counts"], true);
  EXPECT_EQ(report["flat_out"]["variations"]["motion.binning=2"]["counts"], false);
}

TEST(Bench, TimesASitesVideosAgainstDecodingAloneAndScoresThemByTheTruthBesideIt) {
  const ScratchFolder folder;
  ASSERT_EQ(
      run_voxwatch({"simulate", folder.write("scene.yaml", small_scenario("1.5")), "--out", folder / "site"})
          .status,
      0);
  const Outcome outcome =
      run_voxwatch({"bench", "--site", folder / "site/site.yaml", "--json", "--backend", "cpu"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto files = nlohmann::json::parse(outcome.out)["files"];
  EXPECT_EQ(files["sets"], 45);
  EXPECT_EQ(files["ceiling"], "decoding alone");
  EXPECT_GT(files["decoding_alone"]["wall_s"], 0);
  EXPECT_GT(files["recall"], 0.9);
}

TEST(Bench, ExitsWithOneOnlyWhereItIsWorseThanItsBaseline) {
  const Outcome first = bench({"--duration", "1.5", "--json", "--workload", "flat_out"});
  const auto against = [&](double sets_per_s, const char* option, const char* value) {
    const ScratchFolder folder;
    auto baseline = nlohmann::json::parse(first.out);
    baseline["flat_out"]["sets_per_s"] = sets_per_s;
    return bench(
        {"--duration", "1.5", "--compare", folder.write("base.json", baseline.dump()), option, value});
  };
  EXPECT_EQ(against(1e-3, "--threshold", "0.1").status, 0);
  const Outcome slower = against(1e9, "--threshold", "0.1");
  EXPECT_EQ(slower.status, 1);
  EXPECT_TRUE(mentions(slower.err, {"flat_out: sets/s", "worse", "1 regression"}));
  EXPECT_EQ(against(1e9, "--threshold", "1").status, 0);
  EXPECT_TRUE(mentions(against(1e-3, "--set", "motion.peak_sigma=900").err, {"no longer counts", "recall"}));
  const auto scored_against = [&](double recall) {
    const ScratchFolder folder;
    auto baseline = nlohmann::json::parse(first.out);
    baseline["flat_out"].update({{"sets_per_s", 1e-3}, {"counts", false}, {"recall", recall}});
    return bench({"--duration", "1.5", "--compare", folder.write("base.json", baseline.dump()), "--set",
                  "motion.peak_sigma=900"});
  };
  EXPECT_TRUE(mentions(scored_against(0.5).err, {"recall 0.0000, was 0.5000: worse", "1 regression"}));
  const Outcome other = against(1e-3, "--width", "160");
  EXPECT_EQ(other.status, 2);
  EXPECT_TRUE(mentions(other.err, {"base.json", "320 x 180", "160 x 90"}));
}

TEST(Bench, RefusesWhatItCannotRunOrCompare) {
  const ScratchFolder folder;
  EXPECT_TRUE(mentions(bench({"--workload", "mixd"}).err, {"did you mean 'mixed'"}));
  EXPECT_TRUE(mentions(bench({"--workload", "device"}).err, {"needs the cuda back end"}));
  EXPECT_TRUE(mentions(bench({"--workload", "nvdec"}).err, {"--site"}));
  EXPECT_TRUE(mentions(bench({"--set", "capture.decoder=nvdec"}).err, {"needs the cuda back end"}));
  EXPECT_TRUE(mentions(bench({"--vary", "motion.binning=0"}).err, {"--vary", "motion.binning"}));
  const Outcome outcome = bench({"--compare", folder.write("base.json", "{\n\"backend\": oops")});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"base.json", "line 2"}));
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
