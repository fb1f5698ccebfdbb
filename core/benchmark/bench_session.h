// Runs workloads one after another, and draws footage only where the last cannot serve. One thread.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/benchmark/ceilings.h"
#include "core/benchmark/pipeline_run.h"
#include "core/benchmark/workload.h"
#include "kernels/cuda/occupancy.h"

namespace voxwatch {

struct SceneFacts {
  int cameras = 0;
  PictureSize size;  // of the first camera
  int targets = 0;
  std::size_t set_bytes = 0;
};

struct BenchRequest {
  std::filesystem::path scenario = "scenario:standard";
  ScenarioOverrides overrides;  // with no duration, as much of 4 s as fits in memory
  std::filesystem::path site;   // for the workloads that read files, which take no scenario
  std::filesystem::path truth;  // else the truth.csv beside the site, if there is one
  SettingsRequest settings;
  std::vector<const Workload*> workloads;  // in the order of kWorkloads
  // Each is KEY=VALUE[,KEY=VALUE...], with which every workload is run once more.
  std::vector<std::string> variations;
  int runs = 1;  // of each; the median is reported
  // Gets the scene as given, and the back end's name, before any work. It refuses them by throwing.
  std::function<void(const SceneFacts&, const std::string& backend)> check_scene;
};

struct Measurement {
  const Workload* workload = nullptr;
  std::string variation;
  SceneFacts scene;
  PipelineRun run;
  std::size_t footage_bytes = 0;  // prepared in the host's memory
  std::optional<BareDecoding> decoding;
  std::string ceiling;  // what bounds it, where that is known
  std::optional<double> ceiling_sets_per_s;
  std::vector<std::string> objections;  // why its speed does not count
  std::string advice;                   // on those, where there is any
};

struct BenchReport {
  std::string source;  // the scenario or the site
  SceneFacts scene;
  std::string backend, backend_detail;
  Ceilings ceilings;
  std::vector<cuda::KernelOccupancy> kernels;
  std::vector<Measurement> measurements;

  // Null where it was not run.
  const Measurement* find(const Workload& workload, std::string_view variation = "") const;
};

// Gets what is being done, and the share of it. It gives up by throwing.
using WorkReport = std::function<void(const std::string& work, double share)>;

// Throws InputError, as where a workload needs a GPU that is not there, and that before any work.
BenchReport run_bench(const BenchRequest& request, const WorkReport& report);

// A speed counts only with the targets found, at full resolution, and with every frame used.
std::vector<std::string> objections_to(const PipelineRun& run, const Settings& settings, bool faint);

}  // namespace voxwatch
