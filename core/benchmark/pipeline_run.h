// Times the real engine, from pixels in host memory to confirmed tracks, and scores that very run.
#pragma once

#include <optional>
#include <string>

#include "core/benchmark/prepared_footage.h"
#include "core/scoring/score.h"
#include "core/settings/settings.h"

namespace voxwatch {

// While the backgrounds are learnt and the first tracks confirmed, nothing is timed or scored.
inline constexpr double kWarmUpS = 1;

struct Percentiles {
  double p50 = 0, p99 = 0, most = 0;
};

struct PipelineRun {
  int sets = 0;  // that were timed
  double sets_per_s = 0;
  std::int64_t dropped_frames = 0;
  std::int64_t overflowed_frames = 0;
  Percentiles latency_ms, motion_ms, fusion_ms;  // as StepTiming has them
  Score score;
  std::optional<std::size_t> device_bytes;
};

// `paced` offers the frames at the cameras' rate, and otherwise as fast as they are taken.
PipelineRun run_pipeline(const Simulation& simulation, const PreparedFootage& footage,
                         const Settings& settings, bool paced, const ProgressReport& report);

}  // namespace voxwatch
