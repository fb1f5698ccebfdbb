// One set of the standard scene, from blobs to voxels, with no track to explain any blob.
#include "bench/workload.h"
#include "core/tracking/carver.h"

namespace voxwatch::bench {
namespace {

constexpr Quorum kNearlyAll{.least = 10, .enough = kMaxCameras, .agreement = 0.7F};
constexpr Quorum kAnySix{.least = 6, .enough = 6};

void carving(benchmark::State& state, Quorum quorum, BackendChoice choice) {
  const std::unique_ptr<Backend> backend = open_backend_or_skip(state, choice);
  if (!backend) return;
  const Simulation simulation(standard_scenario({.duration_s = 0.1}));
  const Settings settings = load_settings({}, simulation.scenario().settings);
  const Site site = simulation.site();
  const Step step = steps_of(simulation, settings).back();
  std::vector<Witness> witnesses;
  witnesses.reserve(site.cameras.size());
  for (const SiteCamera& camera : site.cameras) {
    witnesses.emplace_back(camera, settings.carving)
        .begin_round(simulation.step_time_s(static_cast<int>(step.number)));
  }
  for (const auto& packet : step.packets) witnesses[packet->camera].take(packet);

  Carver carver(*backend, witnesses, watched_volume(site), settings);
  const Carving first = carver.carve(witnesses, Blobs::kAll, quorum);
  if (first.overflowed || first.voxels.empty())
    state.SkipWithError("the carving overflowed, or found nothing");
  for ([[maybe_unused]] auto iteration : state)
    benchmark::DoNotOptimize(carver.carve(witnesses, Blobs::kAll, quorum));
  state.counters["voxels"] = static_cast<double>(first.voxels.size());
}

bool register_carving() {
  const auto add = [](const std::string& name, Quorum quorum, BackendChoice choice) {
    benchmark::RegisterBenchmark(name, carving, quorum, choice)->UseRealTime()->Unit(benchmark::kMillisecond);
  };
  for (const auto& [name, quorum] : {std::pair{"nearly_all", kNearlyAll}, {"any_six", kAnySix}}) {
    add(std::string("carving/") + name + "/cpu", quorum, BackendChoice::kCpu);
    add(std::string("carving/") + name + "/cuda", quorum, BackendChoice::kCuda);
  }
  return true;
}

[[maybe_unused]] const bool kRegistered = register_carving();

}  // namespace
}  // namespace voxwatch::bench
