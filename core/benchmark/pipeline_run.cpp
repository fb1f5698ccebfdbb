#include "core/benchmark/pipeline_run.h"

#include <algorithm>
#include <map>

#include "core/compute/backend.h"
#include "core/engine/local_engine.h"

namespace voxwatch {
namespace {

constexpr double kGateM = 1;

struct StepRecord {
  double time_s = 0;
  StepTiming timing;
  std::int64_t frames = 0;  // of all cameras, since the start
};

Percentiles percentiles(std::span<const StepRecord> steps, double StepTiming::* field) {
  std::vector<double> values;
  values.reserve(steps.size());
  for (const StepRecord& step : steps) values.push_back(step.timing.*field);
  std::ranges::sort(values);
  const auto at = [&](double share) {
    return values[static_cast<std::size_t>(std::ceil(share * static_cast<double>(values.size()))) - 1];
  };
  return {at(0.5), at(0.99), values.back()};
}

class RunLog {
 public:
  void add(const Snapshot& snapshot) {
    StepRecord& step = steps_.emplace_back(snapshot.fusion.time_s, snapshot.timing);
    for (const CameraStatus& camera : snapshot.cameras) step.frames += camera.frames;
    for (const TrackPoint& track : snapshot.fusion.tracks)
      paths_[track.id].push_back({step.time_s, track.position});
  }

  // The last steps are left out as well as the first: their frames were under way before the others had gone,
  // and nothing follows them, so they would flatter the rate.
  void judge(const Simulation& simulation, int queued_steps, PipelineRun& run) const {
    const auto first = std::ranges::lower_bound(steps_, kWarmUpS, {}, &StepRecord::time_s);
    if (steps_.end() - first < queued_steps + 2)
      throw InputError("too few steps follow the warm-up; give a longer --duration");
    const std::span<const StepRecord> timed(first, steps_.end() - queued_steps);
    const double sets = static_cast<double>(timed.back().frames - timed.front().frames) /
                        static_cast<double>(simulation.cameras().size());
    run.sets = static_cast<int>(std::lround(sets));
    run.sets_per_s = sets / (timed.back().timing.wall_s - timed.front().timing.wall_s);
    run.latency_ms = percentiles(timed, &StepTiming::latency_ms);
    run.motion_ms = percentiles(timed, &StepTiming::motion_ms);
    run.fusion_ms = percentiles(timed, &StepTiming::fusion_ms);

    std::vector<Path> tracks;
    tracks.reserve(paths_.size());
    for (const auto& [id, path] : paths_) tracks.push_back(path);
    run.score = score_tracks(tracks, simulation.truth(), {.gate_m = kGateM, .from_s = kWarmUpS});
  }

 private:
  std::vector<StepRecord> steps_;
  std::map<std::uint32_t, Path> paths_;
};

}  // namespace

PipelineRun run_pipeline(const Simulation& simulation, const PreparedFootage& footage,
                         const Settings& settings, bool paced, const ProgressReport& report) {
  RunLog log;
  const auto engine = open_engine(std::make_shared<const Site>(simulation.site()), settings,
                                  {.live = paced,
                                   .on_step = [&](const Snapshot& snapshot) { log.add(snapshot); },
                                   .sources = footage.sources()});
  engine->start();
  while (!engine->wait(0.1)) {
    if (const auto newest = engine->newest())
      report(newest->fusion.time_s / simulation.scenario().duration_s);
  }
  for (const Event& event : engine->take_events()) {
    if (event.kind == EventKind::kFault || event.kind == EventKind::kInputFault)
      throw std::runtime_error(event.text);
  }

  PipelineRun run;
  log.judge(simulation, settings.ring_capacity + 1, run);
  for (const CameraStatus& camera : engine->newest()->cameras) {
    run.dropped_frames += camera.dropped;
    run.overflowed_frames += camera.overflows;
  }
  // Nothing is allocated or freed in a run, so what the engine holds now is its peak.
  run.device_bytes = open_backend(settings)->used_device_bytes();
  return run;
}

}  // namespace voxwatch
