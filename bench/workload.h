// What the benchmarks share: the standard scene, and the choice of a back end.
#pragma once

#include <benchmark/benchmark.h>

#include <memory>
#include <vector>

#include "core/compute/backend.h"
#include "core/simulation/simulation.h"
#include "core/tracking/step.h"

namespace voxwatch::bench {

// Labels the benchmark with the device. Where there is none, it skips the benchmark and returns null.
std::unique_ptr<Backend> open_backend_or_skip(benchmark::State& state, BackendChoice choice);

Scenario standard_scenario(const ScenarioOverrides& overrides);

// The steps that the motion stages would give, with no stray and no miss. Only the flyers' own pixels are
// drawn: whole 8K frames would take minutes.
std::vector<Step> steps_of(const Simulation& simulation, const Settings& settings);
// The same for one camera, frame by frame.
std::vector<std::shared_ptr<const MotionPacket>> packets_of(const Simulation& simulation,
                                                            const Settings& settings, int index);

}  // namespace voxwatch::bench
