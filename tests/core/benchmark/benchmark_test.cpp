#include <gtest/gtest.h>

#include "core/benchmark/bench_session.h"
#include "core/benchmark/tuning.h"
#include "core/settings/settings_text.h"
#include "kernels/cuda/device.h"
#include "tests/support/gpu.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

TEST(Tuning, KeepsWhatGainsAndPassesOverNoiseAndFailures) {
  int trials = 0;
  const TuningResult result =
      search_settings({}, tuning_axes(true, 8), [&](const Trial& trial) -> std::optional<double> {
        EXPECT_EQ(trial.number, trial.change.ends_with("again") ? trials : ++trials);
        EXPECT_EQ(trial.count, 9);
        const GpuSettings& gpu = trial.settings.gpu;
        if (gpu.num_streams == 16) return std::nullopt;
        return (gpu.threads_per_block == 256 ? 0.99 : 1) * (gpu.batch_size == 2 ? 0.5 : 1) * 8 /
               gpu.num_streams;
      });
  EXPECT_EQ(trials, 9);
  EXPECT_EQ(result.first_cost, 2);
  EXPECT_EQ(result.best_cost, 0.5);
  EXPECT_EQ(settings_yaml(result.best),
            "gpu:\n  cuda:\n    threads_per_block: 128\n  streams:\n    num_streams: 8\n    batch_size: 2\n");
}

TEST(Tuning, AGainThatDoesNotRepeatIsLeft) {
  const TuningResult result = search_settings(
      {}, {{"gpu.streams.num_streams", {"8"}}},
      [](const Trial& trial) { return trial.change == "gpu.streams.num_streams=8" ? 0.5 : 1.0; });
  EXPECT_EQ(result.best.at(0).value, "4");
  EXPECT_EQ(result.best_cost, 1);
}

TEST(Validity, ASpeedCountsOnlyWithItsTargetsAtFullResolutionAndEveryFrame) {
  PipelineRun run;
  Settings settings;
  EXPECT_TRUE(mentions(objections_to(run, settings, false).at(0), {"no truth"}));
  run.score = Score{.recall = 0.995, .false_share = 0.019};
  EXPECT_TRUE(objections_to(run, settings, false).empty());
  run.score->recall = 0.99;
  EXPECT_TRUE(mentions(objections_to(run, settings, false).at(0), {"recall"}));
  EXPECT_TRUE(objections_to(run, settings, true).empty());
  run.score->false_share = 0.02;
  run.dropped_frames = 1;
  settings.motion.binning = 2;
  EXPECT_EQ(objections_to(run, settings, true).size(), 3);
}

// The width is no multiple of a wide load.
TEST(CudaBench, FramesOnTheDeviceGiveTheTracksOfFramesOnTheHost) {
  if (const cuda::DeviceSearch search = cuda::find_device(0); !search.found)
    return skip_or_fail_without_gpu(search.text);
  BenchRequest request;
  request.scenario = "scenario:demo";
  request.overrides = {.width = 634, .duration_s = 1.5};
  request.settings.backend = "cuda";
  request.workloads = {&workload_named("flat_out"), &workload_named("device")};
  const BenchReport report = run_bench(request, [](const std::string&, double) {});
  const Score host = report.measurements.at(0).run.score.value();
  const Score device = report.measurements.at(1).run.score.value();
  EXPECT_GT(host.recall, 0.5);
  EXPECT_EQ(device.recall, host.recall);
  EXPECT_EQ(device.mean_error_m, host.mean_error_m);
  EXPECT_EQ(report.measurements[1].ceiling, "device memory");
  EXPECT_FALSE(report.kernels.empty());
}

}  // namespace
}  // namespace voxwatch::testing
