#include "core/benchmark/pipeline_run.h"

#include <algorithm>
#include <ctime>
#include <map>
#include <numeric>

#include "core/engine/local_engine.h"
#include "core/geometry/quantile.h"
#include "core/monitoring/cpu_probe.h"
#include "core/monitoring/gpu_probe.h"
#include "kernels/cuda/device.h"

namespace voxwatch {
namespace {

constexpr double kGateM = 1;

struct StepRecord {
  double time_s = 0;
  StepTiming timing;
  StageSeconds stages{};    // since the start
  std::int64_t frames = 0;  // of all cameras, since the start
};

Percentiles percentiles(std::span<const StepRecord> steps, double StepTiming::* field) {
  std::vector<double> values;
  values.reserve(steps.size());
  for (const StepRecord& step : steps) values.push_back(step.timing.*field);
  return {percentile(values, 0.5), percentile(values, 0.99), percentile(values, 1),
          std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())};
}

class RunLog {
 public:
  void add(const Snapshot& snapshot, const Profile& profile) {
    StepRecord& step = steps_.emplace_back(snapshot.fusion.time_s, snapshot.timing, profile.seconds());
    for (const CameraStatus& camera : snapshot.cameras) step.frames += camera.frames;
    for (const TrackPoint& track : snapshot.fusion.tracks)
      paths_[track.id].push_back({step.time_s, track.position});
  }

  // The last steps are left out as well as the first: their frames were under way before the others had gone,
  // and nothing follows them, so they would flatter the rate.
  void time(const EngineDescription& engine, PipelineRun& run) const {
    const int queued_steps = engine.settings.ring_capacity + 1;
    const auto first =
        std::ranges::lower_bound(steps_, engine.first_time_s + kWarmUpS, {}, &StepRecord::time_s);
    if (steps_.end() - first < queued_steps + 2)
      throw InputError("too few steps follow the warm-up; give a longer --duration");
    const std::span<const StepRecord> timed(first, steps_.end() - queued_steps);
    const double sets = static_cast<double>(timed.back().frames - timed.front().frames) /
                        static_cast<double>(engine.site->cameras.size());
    run.sets = static_cast<int>(std::lround(sets));
    run.sets_per_s = sets / (timed.back().timing.wall_s - timed.front().timing.wall_s);
    run.latency_ms = percentiles(timed, &StepTiming::latency_ms);
    run.motion_ms = percentiles(timed, &StepTiming::motion_ms);
    run.fusion_ms = percentiles(timed, &StepTiming::fusion_ms);
    for (std::size_t i = 0; i < run.stage_s_per_set.size(); ++i)
      run.stage_s_per_set[i] = (timed.back().stages[i] - timed.front().stages[i]) / sets;
    run.site_s = steps_.back().time_s - engine.first_time_s;
    run.wall_s = steps_.back().timing.wall_s;
    for (const StepRecord& step : steps_) run.all_fusion_s += step.timing.fusion_ms / 1000;
  }

  Score score(std::span<const Path> truth, const ScoreRules& rules) const {
    std::vector<Path> tracks;
    tracks.reserve(paths_.size());
    for (const auto& [id, path] : paths_) tracks.push_back(path);
    return score_tracks(tracks, truth, rules);
  }

 private:
  std::vector<StepRecord> steps_;
  std::map<std::uint32_t, Path> paths_;
};

// A run that gave work up, or moved it, would not be the one that is to be timed.
Settings without_adaptation(Settings settings) {
  AdaptiveSettings& adaptive = settings.adaptive;
  adaptive.quality.enabled = adaptive.dropping.enabled = adaptive.priorities.enabled = false;
  adaptive.streams.enabled = adaptive.balancing.all_workers = false;
  return settings;
}

double process_cpu_s() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void run_and_sample(Engine& engine, const ProgressReport& report, PipelineRun& run) {
  constexpr double kSampleS = 0.05;
  constexpr int kSamplesInMeter = 4;  // the driver's meter looks back about so far
  const EngineDescription& about = engine.description();
  CpuProbe cpu;
  std::optional<GpuProbe> gpu;
  if (about.backend == "cuda") gpu.emplace(about.settings.gpu.device_id);
  std::vector<double> gpu_percents;

  const double cpu_before_s = process_cpu_s();
  engine.start();
  for (int sample = 1, done = 0; done == 0; ++sample) {
    done = engine.wait(kSampleS) ? 1 : 0;
    SystemLoad load;
    cpu.read_into(load);
    run.host_bytes = std::max(run.host_bytes, load.process_bytes);
    if (gpu && sample >= kSamplesInMeter) gpu->read_into(load);
    if (load.gpu_percent) gpu_percents.push_back(*load.gpu_percent);
    const auto newest = engine.newest();
    const double done_s = newest ? newest->fusion.time_s - about.first_time_s : 0;
    report(about.last_time_s > about.first_time_s ? done_s / (*about.last_time_s - about.first_time_s) : 0);
  }
  run.cpu_s = process_cpu_s() - cpu_before_s;
  if (gpu_percents.empty()) return;
  std::ranges::sort(gpu_percents);
  run.gpu_percent = gpu_percents[gpu_percents.size() / 2];
}

}  // namespace

PipelineRun run_pipeline(const RunPlan& plan, const ProgressReport& report) {
  RunLog log;
  EngineOptions options{.live = plan.paced, .duration_s = plan.duration_s};
  options.profile = std::make_shared<Profile>();
  options.on_step = [&log, profile = options.profile](const Snapshot& snapshot) {
    log.add(snapshot, *profile);
  };
  if (plan.footage != nullptr) options.sources = plan.footage->sources();
  const auto engine = open_engine(plan.site, without_adaptation(plan.settings), std::move(options));
  const EngineDescription& about = engine->description();

  PipelineRun run;
  run_and_sample(*engine, report, run);
  for (Event& event : engine->take_events()) {
    if (event.kind == EventKind::kInputFault) throw InputError(event.text);
    if (event.kind == EventKind::kFault) throw std::runtime_error(event.text);
    if (event.kind == EventKind::kNotice) run.notices.push_back(std::move(event.text));
  }
  log.time(about, run);
  ScoreRules rules{.gate_m = kGateM, .from_s = about.first_time_s + kWarmUpS};
  if (plan.duration_s) rules.until_s = about.first_time_s + *plan.duration_s - 1e-6;
  if (!plan.truth.empty()) run.score = log.score(plan.truth, rules);
  for (const CameraStatus& camera : engine->newest()->cameras) {
    run.frames.push_back(camera.frames);
    run.dropped_frames += camera.dropped;
    run.overflowed_frames += camera.overflows;
  }
  // Nothing is freed in a run, so what the engine holds now is its peak.
  if (about.backend == "cuda") {
    const std::size_t used = cuda::used_device_bytes(plan.settings.gpu.device_id);
    run.device_bytes = used - std::min(used, plan.footage != nullptr ? plan.footage->device_bytes() : 0);
  }
  return run;
}

}  // namespace voxwatch
