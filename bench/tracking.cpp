// One step of fusion on the standard scene, once its flyers have their tracks.
#include "bench/workload.h"
#include "core/tracking/fusion.h"

namespace voxwatch::bench {
namespace {

constexpr int kTimedSteps = 60;

void tracking(benchmark::State& state, BackendChoice choice) {
  const std::unique_ptr<Backend> backend = open_backend_or_skip(state, choice);
  if (!backend) return;
  const Simulation simulation(standard_scenario({.duration_s = 3}));
  const Settings settings = load_settings({}, simulation.scenario().settings);
  const Site site = simulation.site();
  const std::vector<Step> steps = steps_of(simulation, settings);
  Fusion fusion(site, watched_volume(site), settings, *backend);
  auto step = steps.begin();
  while (step < steps.end() - kTimedSteps) fusion.advance(*step++);

  double tracks = 0;
  for ([[maybe_unused]] auto iteration : state)
    tracks += static_cast<double>(fusion.advance(*step++).tracks.size());
  if (tracks == 0) state.SkipWithError("nothing was tracked");
  state.counters["tracks"] = {tracks, benchmark::Counter::kAvgIterations};
  state.counters["steps"] = {1, benchmark::Counter::kIsIterationInvariantRate};
}

BENCHMARK_CAPTURE(tracking, cpu, BackendChoice::kCpu)
    ->Iterations(kTimedSteps)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(tracking, cuda, BackendChoice::kCuda)
    ->Iterations(kTimedSteps)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace voxwatch::bench
