#include <algorithm>
#include <format>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "app/cli/progress_bar.h"
#include "core/benchmark/pipeline_run.h"
#include "core/benchmark/stand_in.h"
#include "core/benchmark/tuning.h"
#include "core/compute/backend.h"
#include "core/engine/input_files.h"
#include "core/engine/inputs.h"
#include "core/files/output_file.h"
#include "core/settings/settings_text.h"

namespace voxwatch::cli {
namespace {

struct TuneArguments {
  std::filesystem::path site;
  std::filesystem::path out = "tuned.yaml";
  std::string goal = "throughput";
  ScenarioOverrides overrides;
  SettingsRequest settings;

  bool for_latency() const { return goal == "latency"; }
};

// Not a std::exception, which a trial would take for its own failure.
struct Cancellation {};

void stop_if_interrupted() {
  if (interrupted()) throw Cancellation{};
}

// Seconds a set, or the p99 of latency in milliseconds. Short runs are repeated, and the median taken.
double cost_of(const RunPlan& plan, const ProgressReport& report) {
  constexpr double kEnoughS = 1;
  constexpr std::size_t kMostRuns = 5;
  std::vector<double> costs;
  for (double timed_s = 0; timed_s < kEnoughS && costs.size() < kMostRuns;) {
    const PipelineRun run = run_pipeline(plan, report);
    if (run.dropped_frames > 0)
      throw std::runtime_error(std::format("{} frames were dropped", run.dropped_frames));
    costs.push_back(plan.paced ? run.latency_ms.p99 : 1 / run.sets_per_s);
    timed_s += run.sets / run.sets_per_s;
  }
  std::ranges::sort(costs);
  return costs[costs.size() / 2];
}

std::string cost_text(double cost, const TuneArguments& arguments) {
  return arguments.for_latency() ? std::format("{:.1f} ms at p99", cost)
                                 : std::format("{:.1f} sets/s", 1 / cost);
}

TuningResult run_trials(const TuneArguments& arguments, const Simulation& simulation,
                        const Settings& settings, ProgressBar& bar) {
  const bool on_gpu = open_backend(settings)->name() == "cuda";
  const PreparedFootage footage(simulation, open_backend(settings)->picture_allocator(), [&](double share) {
    stop_if_interrupted();
    bar.show(share, "drawing the frames");
  });
  RunPlan plan{std::make_shared<const Site>(simulation.site()), settings, &footage, arguments.for_latency()};
  return search_settings(settings, tuning_axes(on_gpu, thread_count({})), [&](const Trial& trial) {
    const auto report = [&](double) {
      stop_if_interrupted();
      bar.show((trial.number - 1.0) / trial.count, trial.change);
    };
    plan.settings = trial.settings;
    std::optional<double> cost;
    std::string outcome;
    try {
      cost = cost_of(plan, report);
      outcome = cost_text(*cost, arguments);
    } catch (const std::exception& error) {
      outcome = error.what();
    }
    // The console reads its progress from the start of this line.
    bar.say(std::format("Trial {} of {}, {}: {}", trial.number, trial.count,
                        trial.change.empty() ? "as given" : trial.change, outcome));
    return cost;
  });
}

void tune(const TuneArguments& arguments) {
  std::optional<Site> site;
  if (!arguments.site.empty()) site = open_site(arguments.site);
  const Settings settings =
      load_settings(arguments.settings, site ? site->settings : std::vector<Assignment>{});
  catch_interruptions();
  OutputFile file(arguments.out, files_of_run(site.value_or(Site{}), arguments.settings, settings));

  const StandIn scene = stand_in_for(site ? &*site : nullptr, arguments.overrides);
  const PictureSize size = scene.simulation.scenario().ring.size;
  const std::string load = std::format("{} with {} simulated cameras of {} x {}", arguments.goal,
                                       scene.simulation.cameras().size(), size.width, size.height);
  const std::string machine = open_backend(settings)->detail();
  ProgressBar bar;
  bar.say(std::format("Tuning for {}{}", load,
                      scene.pixel_share < 1 ? "; larger ones would not fit in memory" : ""));
  const TuningResult result = run_trials(arguments, scene.simulation, settings, bar);
  if (!result.best_cost) throw std::runtime_error("no trial kept up with the cameras, so nothing was saved");

  const std::string gain =
      std::format("{}; as given, {}", cost_text(*result.best_cost, arguments),
                  result.first_cost ? cost_text(*result.first_cost, arguments) : "it failed");
  file.write(
      std::format("# Tuned for {}\n# on {}\n# {}\n{}", load, machine, gain, settings_yaml(result.best)));
  file.commit();
  bar.say(std::format("Best: {}.\nUse it with --config {}", gain, arguments.out.string()));
}

}  // namespace

void add_tune(CommandLine& line) {
  const auto arguments = std::make_shared<TuneArguments>();
  line.add("tune", "Search for the settings with which this machine is fastest, and save them")
      .option("SITE", arguments->site, "Tune for cameras like this site's; by default for twenty of 8K")
      .option("--out", arguments->out, "The settings file, for --config; tuned.yaml by default")
      .choice("--for", arguments->goal, {"throughput", "latency"}, "throughput, the default, or latency")
      .number("--width", arguments->overrides.width, kLeastSimulatedSide, kMaxPictureSide,
              "The simulated pictures' width in pixels")
      .number("--duration", arguments->overrides.duration_s, 1.5 * kWarmUpS, kLongestScenarioS,
              "Seconds of footage in a trial; 2.5 by default")
      .settings(arguments->settings)
      .example("voxwatch tune site.yaml --for latency --out tuned.yaml")
      .run([arguments] {
        try {
          tune(*arguments);
        } catch (const Cancellation&) {
          throw std::runtime_error("tuning was cancelled, and nothing was saved");
        }
      });
}

}  // namespace voxwatch::cli
