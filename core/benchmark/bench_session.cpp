#include "core/benchmark/bench_session.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <ranges>

#include "core/compute/placement.h"
#include "core/engine/inputs.h"
#include "core/files/words.h"
#include "core/scoring/path_table.h"
#include "core/settings/assignments.h"
#include "core/simulation/scenario_file.h"

namespace voxwatch {
namespace {

constexpr double kUsualDurationS = 4;
// The motion pass reads the frame, and reads and writes its background.
constexpr double kPassesOverSet = 3;

// Where a speed fails only for a scene that was cut down.
std::string advice_on(const Measurement& measurement, const Simulation& simulation) {
  constexpr int kLeastWidth = 1920;
  if (!measurement.objections.front().starts_with("recall")) return "";
  if (measurement.scene.size.width < kLeastWidth)
    return std::format("Pictures under {} pixels wide may not resolve the score's gate of 1 m.", kLeastWidth);
  if (simulation.scenario().duration_s < 3 * kWarmUpS)
    return "In so short a run some tracks are still starting; try a longer --duration.";
  return "";
}

class BenchSession {
 public:
  BenchSession(const BenchRequest& request, const WorkReport& report) : request_(request), tell_(report) {
    if (request.site.empty()) {
      ScenarioOverrides overrides = request.overrides;
      overrides.duration_s = overrides.duration_s.value_or(kUsualDurationS);
      scenario_ = overridden(read_scenario(request.scenario), overrides);
      own_settings_ = scenario_.settings;
    } else {
      site_ = std::make_shared<const Site>(open_site(request.site));
      own_settings_ = site_->settings;
    }
    variations_.insert(variations_.end(), request.variations.begin(), request.variations.end());
  }

  BenchReport run() {
    for (const Workload* workload : request_.workloads) {
      for (const std::string& variation : variations_) require_runnable(*workload, variation);
    }
    describe();
    for (const Workload* workload : request_.workloads) {
      for (const std::string& variation : variations_)
        report_.measurements.push_back(measure(*workload, variation));
      on_device_.reset();
    }
    return std::move(report_);
  }

 private:
  Settings settings_for(const Workload& workload, const std::string& variation) const {
    SettingsRequest request = request_.settings;
    if (workload.form == SceneForm::kFaint) request.preset = "faint";
    if (workload.frames == FramesFrom::kNvdec) request.sets.emplace_back("capture.decoder=nvdec");
    Settings settings = load_settings(request, own_settings_);
    for (const auto part : std::views::split(variation, ',')) {
      const std::string_view text(part.begin(), part.end());
      if (text.find('=') == std::string_view::npos)
        throw InputError(Place{"--vary"}, "expected KEY=VALUE, found " + in_quotes(text));
      Assignment change = parse_assignment(text);
      change.place = Place{"--vary"};
      assign(change, settings);
      request.sets.emplace_back(text);
    }
    return load_settings(request, own_settings_);
  }

  void require_runnable(const Workload& workload, const std::string& variation) const {
    if (workload.reads_files() != (site_ != nullptr)) {
      throw InputError(
          std::format("the workload {} {}", workload.name,
                      site_ ? "runs on a scenario, not on --site" : "needs a site's videos; give --site"));
    }
    const Settings settings = settings_for(workload, variation);
    const auto backend = open_backend(settings);
    if (workload.needs_gpu() && backend->name() != "cuda") {
      throw InputError(std::format("the workload {} needs the cuda back end, and this is cpu ({})",
                                   workload.name, backend->detail()));
    }
    decoding_for(settings, *backend, 1);
  }

  void describe() {
    const Settings settings = settings_for(*request_.workloads.front(), "");
    const auto backend = open_backend(settings);
    report_.source = site_ ? request_.site : request_.scenario;
    report_.backend = backend->name();
    report_.backend_detail = backend->detail();
    report_.scene = site_ ? read_files() : facts_of(Simulation(scenario_));
    if (request_.check_scene) request_.check_scene(report_.scene, report_.backend);
    const std::size_t frame_bytes = report_.scene.set_bytes / report_.scene.cameras;
    report_.ceilings = measure_ceilings(*backend, settings, std::max<std::size_t>(frame_bytes, 1));
    if (backend->name() != "cuda") return;
    const cuda::LaunchOptions launch{.device = settings.gpu.device_id,
                                     .threads_per_block = settings.gpu.threads_per_block};
    report_.kernels = cuda::motion_occupancy(launch);
    std::ranges::move(cuda::carving_occupancy(launch), std::back_inserter(report_.kernels));
  }

  static SceneFacts facts_of(const Simulation& simulation) {
    return {static_cast<int>(simulation.cameras().size()), simulation.cameras().front().calibrated().size(),
            static_cast<int>(simulation.flights().size()), set_bytes_of(simulation)};
  }

  SceneFacts read_files() {
    require_trackable(*site_);
    const std::filesystem::path beside = request_.site.parent_path() / "truth.csv";
    if (std::error_code ignored; !request_.truth.empty() || std::filesystem::exists(beside, ignored))
      truth_ = read_paths(request_.truth.empty() ? beside : request_.truth);
    SceneFacts facts{static_cast<int>(site_->cameras.size()), site_->cameras.front().calibrated().size(),
                     static_cast<int>(truth_.size())};
    for (const auto& source : open_sources(site_->cameras)) {
      facts.set_bytes += source->info().format.value_or(PictureFormat{}).bytes();
      all_video_ = all_video_ && source->info().kind == SourceKind::kVideo;
    }
    return facts;
  }

  void prepare(SceneForm form, const Settings& settings) {
    const auto backend = open_backend(settings);
    const std::pair kind(form, backend->name() == "cuda" && settings.gpu.use_pinned);
    if (footage_ && kind == footage_kind_) return;
    footage_.reset();
    Scenario scenario = in_form(scenario_, form);
    if (!request_.overrides.duration_s) {
      const double fitting_s = std::floor(10 * seconds_that_fit(Simulation(scenario))) / 10;
      scenario.duration_s = std::clamp(fitting_s, 2 * kWarmUpS, kUsualDurationS);
    }
    simulation_.emplace(scenario);
    const auto seat = Placement(settings).place_this_thread();
    footage_.emplace(*simulation_, backend->picture_allocator(),
                     [&](double share) { tell_("drawing the frames", share); });
    footage_kind_ = kind;
    truth_ = simulation_->truth();
  }

  RunPlan plan_simulated(const Workload& workload, const Settings& settings) {
    if (workload.frames != FramesFrom::kDevice || !on_device_) prepare(workload.form, settings);
    Site site = simulation_->site();
    if (workload.vast) {
      const Vec3 margin = site.volume->size() * ((kScalingFactor - 1) / 2.0);
      site.volume = Box{site.volume->min - margin, site.volume->max + margin};
    }
    RunPlan plan{std::make_shared<const Site>(std::move(site)), settings, &*footage_, workload.paced};
    if (workload.frames == FramesFrom::kDevice) {
      if (!on_device_) on_device_ = footage_->on_device(settings.gpu.device_id);
      plan.footage = &*on_device_;
      plan.duration_s = on_device_->duration_s();
    }
    return plan;
  }

  Measurement measure(const Workload& workload, const std::string& variation) {
    const Settings settings = settings_for(workload, variation);
    RunPlan plan = site_ ? RunPlan{site_, settings, nullptr, false, request_.overrides.duration_s}
                         : plan_simulated(workload, settings);
    plan.truth = truth_;
    const std::string title = std::string(workload.title) + (variation.empty() ? "" : ", " + variation);

    std::vector<PipelineRun> runs;
    std::vector<BareDecoding> decodings;
    for (int i = 0; i < request_.runs; ++i) {
      runs.push_back(run_pipeline(plan, [&](double share) { tell_(title, (i + share) / request_.runs); }));
      if (site_ && all_video_) decodings.push_back(decode_alone(*site_, settings, runs.back().frames));
    }
    std::ranges::sort(runs, {}, [&](const PipelineRun& run) {
      if (site_) return run.wall_s;
      return workload.paced ? run.latency_ms.p99 : -run.sets_per_s;
    });
    std::ranges::sort(decodings, {}, &BareDecoding::wall_s);

    Measurement measurement{&workload, variation, site_ ? report_.scene : facts_of(*simulation_)};
    measurement.run = runs[runs.size() / 2];
    measurement.footage_bytes = footage_ ? footage_->host_bytes() : 0;
    if (!decodings.empty()) measurement.decoding = decodings[decodings.size() / 2];
    // Of several runs, one that fails counts against all.
    for (const PipelineRun& run : runs) {
      if (measurement.objections.empty())
        measurement.objections = objections_to(run, settings, workload.form == SceneForm::kFaint);
    }
    if (!site_ && !measurement.objections.empty()) measurement.advice = advice_on(measurement, *simulation_);
    set_ceiling(measurement);
    return measurement;
  }

  void set_ceiling(Measurement& measurement) const {
    PipelineRun& run = measurement.run;
    const auto bound = [&](const char* name, double sets_per_s) {
      measurement.ceiling = name;
      measurement.ceiling_sets_per_s = sets_per_s;
    };
    const auto set_bytes = static_cast<double>(measurement.scene.set_bytes);
    if (site_) {
      // Decoding alone has no warm-up, so both are timed from the first frame to the last.
      const double sets = static_cast<double>(std::reduce(run.frames.begin(), run.frames.end())) /
                          static_cast<double>(run.frames.size());
      run.sets = static_cast<int>(std::lround(sets));
      run.sets_per_s = sets / run.wall_s;
      if (measurement.decoding) bound("decoding alone", sets / measurement.decoding->wall_s);
    } else if (measurement.workload->paced || (run.device_bytes && !report_.ceilings.upload_bytes_per_s)) {
      return;
    } else if (!run.device_bytes) {
      bound("host memory", report_.ceilings.host_copy_bytes_per_s / (kPassesOverSet * set_bytes));
    } else if (measurement.workload->frames == FramesFrom::kDevice) {
      bound("device memory", *report_.ceilings.device_copy_bytes_per_s / (kPassesOverSet * set_bytes));
    } else {
      bound("upload", *report_.ceilings.upload_bytes_per_s / set_bytes);
    }
  }

  const BenchRequest& request_;
  const WorkReport& tell_;
  std::vector<std::string> variations_{""};
  Scenario scenario_;
  std::shared_ptr<const Site> site_;  // null with a scenario
  bool all_video_ = true;
  std::vector<Assignment> own_settings_;
  std::vector<Path> truth_;
  std::optional<Simulation> simulation_;
  std::optional<PreparedFootage> footage_, on_device_;
  std::pair<SceneForm, bool> footage_kind_{};  // and whether it is pinned
  BenchReport report_;
};

}  // namespace

const Measurement* BenchReport::find(const Workload& workload, std::string_view variation) const {
  const auto found = std::ranges::find_if(measurements, [&](const Measurement& one) {
    return one.workload->name == workload.name && one.variation == variation;
  });
  return found != measurements.end() ? &*found : nullptr;
}

BenchReport run_bench(const BenchRequest& request, const WorkReport& report) {
  return BenchSession(request, report).run();
}

std::vector<std::string> objections_to(const PipelineRun& run, const Settings& settings, bool faint) {
  constexpr double kMostFalseShare = 0.02;
  const double least_recall = faint ? 0.95 : 0.99;
  std::vector<std::string> objections;
  if (!run.score) objections.emplace_back("there is no truth to score it by");
  if (run.score && !(run.score->recall > least_recall))
    objections.push_back(std::format("recall is {:.4f}, not above {}", run.score->recall, least_recall));
  if (run.score && !(run.score->false_share < kMostFalseShare)) {
    objections.push_back(
        std::format("the false share is {:.4f}, not below {}", run.score->false_share, kMostFalseShare));
  }
  if (settings.motion.binning > 1)
    objections.push_back(std::format("motion.binning is {}", settings.motion.binning));
  if (const std::int64_t lost = run.dropped_frames + run.overflowed_frames; lost > 0)
    objections.push_back(std::format("frames were dropped or left out ({})", lost));
  return objections;
}

}  // namespace voxwatch
