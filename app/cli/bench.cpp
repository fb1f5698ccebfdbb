#include <format>
#include <iostream>
#include <memory>

#include "app/cli/bench_report.h"
#include "app/cli/commands.h"
#include "app/cli/progress_bar.h"
#include "core/compute/backend.h"
#include "core/simulation/scenario_file.h"

namespace voxwatch::cli {
namespace {

struct BenchArguments {
  std::filesystem::path scenario = "scenario:standard";
  ScenarioOverrides overrides{.duration_s = 4};
  bool json = false;
  SettingsRequest settings;
};

void bench(const BenchArguments& arguments) {
  const Simulation simulation(overridden(read_scenario(arguments.scenario), arguments.overrides));
  const Settings settings = load_settings(arguments.settings, simulation.scenario().settings);
  const std::unique_ptr<Backend> backend = open_backend(settings);
  BenchReport report{.scenario = arguments.scenario,
                     .cameras = static_cast<int>(simulation.cameras().size()),
                     .size = simulation.cameras().front().calibrated().size(),
                     .targets = static_cast<int>(simulation.flights().size()),
                     .backend = backend->name(),
                     .backend_detail = backend->detail()};
  {
    ProgressBar bar;
    const auto showing = [&bar](const char* work) {
      return [&bar, work](double share) { bar.show(share, work); };
    };
    const PreparedFootage footage(simulation, backend->picture_allocator(), showing("drawing the frames"));
    report.set_bytes = footage.set_bytes();
    report.upload_bytes_per_s = backend->measure_upload_bytes_per_s(footage.largest_frame_bytes());
    report.flat_out = run_pipeline(simulation, footage, settings, false, showing("flat out"));
    report.paced = run_pipeline(simulation, footage, settings, true, showing("at the cameras' pace"));
  }
  std::cout << (arguments.json ? bench_json(report) : bench_table(report));
}

}  // namespace

void add_bench(CommandLine& line) {
  const auto arguments = std::make_shared<BenchArguments>();
  ScenarioOverrides& overrides = arguments->overrides;
  line.add("bench", "Time the whole pipeline on a simulated scene, and score the same run")
      .option("--scenario", arguments->scenario, "A scenario file; by default scenario:standard")
      .number("--width", overrides.width, kLeastSimulatedSide, kMaxPictureSide,
              "The pictures' width in pixels; the field of view stays")
      .number("--duration", overrides.duration_s, 1.5 * kWarmUpS, kLongestScenarioS,
              "Seconds of footage, all held in memory; 4 by default, of which the first is not timed")
      .number("--flyers", overrides.flyers, 0, kMaxFlyers, "How many fly")
      .flag("--json", arguments->json, "Print JSON instead of a table")
      .settings(arguments->settings)
      .example("voxwatch bench --width 1920")
      .run([arguments] { bench(*arguments); });
}

}  // namespace voxwatch::cli
