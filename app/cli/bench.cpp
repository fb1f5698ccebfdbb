#include <algorithm>
#include <format>
#include <functional>
#include <iostream>
#include <memory>
#include <ranges>
#include <set>

#include "app/cli/bench_report.h"
#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "app/cli/progress_bar.h"
#include "core/files/words.h"

namespace voxwatch::cli {
namespace {

struct BenchArguments {
  BenchRequest request{.scenario = ""};
  std::vector<std::string> workloads;
  std::optional<int> runs;
  bool json = false;
  std::filesystem::path baseline;
  std::optional<double> threshold;
};

// Those that this back end can run on what was given.
std::vector<const Workload*> all_workloads(const BenchRequest& request) {
  const bool gpu = open_backend(load_settings(request.settings))->name() == "cuda";
  std::vector<const Workload*> all;
  for (const Workload& workload : kWorkloads) {
    if (workload.reads_files() != request.site.empty() && (gpu || !workload.needs_gpu()))
      all.push_back(&workload);
  }
  return all;
}

std::vector<std::string> usual_workloads(const BenchRequest& request) {
  if (!request.site.empty()) return {"files"};
  if (request.scenario.empty() && lower_case(request.settings.preset) == "faint") return {"faint"};
  return {"flat_out", "paced"};
}

std::vector<const Workload*> chosen_workloads(const BenchArguments& arguments, const Baseline* baseline) {
  if (arguments.workloads.empty() && baseline != nullptr) return baseline->workloads();
  std::set<const Workload*> chosen;  // in the order of their table
  for (const std::string& list :
       arguments.workloads.empty() ? usual_workloads(arguments.request) : arguments.workloads) {
    for (const auto part : std::views::split(list, ',')) {
      const std::string name = lower_case(trimmed({part.begin(), part.end()}));
      for (const Workload* workload :
           name == "all" ? all_workloads(arguments.request) : std::vector{&workload_named(name)}) {
        chosen.insert(workload);
        if (workload->scales()) chosen.insert(&kWorkloads.front());
      }
    }
  }
  if (chosen.empty()) throw InputError(Place{"--workload"}, "expected a name, or all");
  return {chosen.begin(), chosen.end()};
}

void require_coherent(const BenchArguments& arguments) {
  const BenchRequest& request = arguments.request;
  if (!request.site.empty() &&
      (!request.scenario.empty() || request.overrides.width || request.overrides.flyers))
    throw InputError("--scenario, --width and --flyers are for a simulated scene, and do not go with --site");
  if (!request.truth.empty() && request.site.empty()) throw InputError("--truth needs --site");
  if (arguments.threshold && arguments.baseline.empty()) throw InputError("--threshold needs --compare");
  if (std::ranges::count(request.variations, "") > 0) throw InputError(Place{"--vary"}, "expected KEY=VALUE");
}

void compare(const Baseline& baseline, const BenchReport& report, double threshold) {
  std::int64_t worse = 0;
  for (const Baseline::Verdict& verdict : baseline.compare(report, threshold)) {
    std::cerr << verdict.line << (verdict.worse ? ": worse\n" : "\n");
    worse += verdict.worse ? 1 : 0;
  }
  if (worse > 0)
    throw std::runtime_error(std::format("{} against the baseline", counted(worse, "regression")));
}

void bench(const BenchArguments& arguments) {
  require_coherent(arguments);
  std::optional<Baseline> baseline;
  if (!arguments.baseline.empty()) baseline.emplace(arguments.baseline);
  BenchRequest request = arguments.request;
  request.workloads = chosen_workloads(arguments, baseline ? &*baseline : nullptr);
  if (baseline) request.check_scene = std::bind_front(&Baseline::require_same, &*baseline);
  request.runs = arguments.runs.value_or(1);
  if (request.scenario.empty()) request.scenario = BenchRequest{}.scenario;

  ProgressBar bar;
  const BenchReport report =
      run_bench(request, [&](const std::string& work, double share) { bar.show(share, work); });
  bar.clear();
  for (const Measurement& measurement : report.measurements) {
    for (const std::string& notice : measurement.run.notices)
      bar.say(std::format("voxwatch: warning: {}: {}", measurement.workload->name, notice));
  }
  std::cout << (arguments.json ? bench_json(report) : bench_table(report)) << std::flush;
  if (baseline) compare(*baseline, report, arguments.threshold.value_or(0.1));
}

std::string workload_help() {
  std::string help;
  for (const Workload& workload : kWorkloads) help += std::string(workload.name) + ", ";
  return help + "or all; several with commas. By default flat_out and paced";
}

}  // namespace

void add_bench(CommandLine& line) {
  const auto arguments = std::make_shared<BenchArguments>();
  BenchRequest& request = arguments->request;
  line.add("bench", "Time the whole pipeline, and score the same run")
      .repeated("--workload", arguments->workloads, "NAME", workload_help())
      .option("--scenario", request.scenario, "A scenario file; by default scenario:standard")
      .number("--width", request.overrides.width, kLeastSimulatedSide, kMaxPictureSide,
              "The pictures' width in pixels; the field of view stays")
      .number("--duration", request.overrides.duration_s, 1.5 * kWarmUpS, kLongestScenarioS,
              "Seconds of footage, all held in memory; up to 4 by default, of which the first is not timed")
      .number("--flyers", request.overrides.flyers, 0, kMaxFlyers, "How many fly")
      .option("--site", request.site, "Time this site's files against decoding them alone")
      .option("--truth", request.truth, "The site's true tracks; by default the truth.csv beside it")
      .number("--runs", arguments->runs, 1, 99, "Run each workload so many times, and report the median run")
      .repeated("--vary", request.variations, "KEY=VALUE",
                "Run each workload again with these settings, parted by commas; may be repeated")
      .flag("--json", arguments->json, "Print JSON instead of a table")
      .option("--compare", arguments->baseline, "An earlier run's JSON; exit with 1 where this run is worse")
      .number("--threshold", arguments->threshold, 0, 1, "By what share it may be worse; 0.1 by default")
      .settings(request.settings)
      .example("voxwatch bench --width 1920")
      .run([arguments] { bench(*arguments); });
}

}  // namespace voxwatch::cli
