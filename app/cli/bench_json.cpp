#include <format>
#include <nlohmann/json.hpp>

#include "app/cli/bench_report.h"
#include "core/files/text_file.h"

namespace voxwatch::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json as_json(const Percentiles& p) {
  return {{"p50", p.p50}, {"p99", p.p99}, {"max", p.most}, {"mean", p.mean}};
}

Json as_json(const SceneFacts& scene) {
  return {{"cameras", scene.cameras},
          {"size", {scene.size.width, scene.size.height}},
          {"targets", scene.targets},
          {"set_bytes", scene.set_bytes}};
}

Json as_json(const Measurement& measurement, const BenchReport& report) {
  const PipelineRun& run = measurement.run;
  Json stages;
  for (std::size_t i = 0; i < kStageNames.size(); ++i) stages[kStageNames[i]] = 1000 * run.stage_s_per_set[i];
  Json json{{"scene", as_json(measurement.scene)},
            {"sets", run.sets},
            {"sets_per_s", run.sets_per_s},
            {"ceiling", measurement.ceiling_sets_per_s ? Json(measurement.ceiling) : Json()},
            {"ceiling_sets_per_s", or_null(measurement.ceiling_sets_per_s)},
            {"latency_ms", as_json(run.latency_ms)},
            {"motion_ms", as_json(run.motion_ms)},
            {"fusion_ms", as_json(run.fusion_ms)},
            {"stage_ms_per_set", stages},
            {"wall_s", run.wall_s},
            {"cpu_s", run.cpu_s},
            {"dropped_frames", run.dropped_frames},
            {"overflowed_frames", run.overflowed_frames},
            {"recall", run.score ? Json(run.score->recall) : Json()},
            {"false_share", run.score ? Json(run.score->false_share) : Json()},
            {"mean_error_m", run.score ? or_null(run.score->mean_error_m) : Json()},
            {"id_switches", run.score ? Json(run.score->id_switches) : Json()},
            {"gpu_percent", or_null(run.gpu_percent)},
            {"gpu_bytes", or_null(run.device_bytes)},
            {"host_bytes", or_null(run.host_bytes)},
            {"footage_bytes", measurement.footage_bytes},
            {"counts", measurement.objections.empty()},
            {"objections", measurement.objections}};
  if (const auto& alone = measurement.decoding)
    json["decoding_alone"] = {{"wall_s", alone->wall_s}, {"cpu_s", alone->cpu_s}};
  if (const auto scaling = scaling_of(measurement, report))
    json["fusion_times_flat_out"] = {{"steady", scaling->steady}, {"whole_run", scaling->whole_run}};
  return json;
}

Json as_json(const cuda::KernelOccupancy& kernel) {
  return {{"name", kernel.name},
          {"threads_per_block", kernel.threads_per_block},
          {"registers", kernel.registers},
          {"shared_bytes", kernel.shared_bytes},
          {"local_bytes", kernel.local_bytes},
          {"occupancy", kernel.occupancy}};
}

std::string scene_text(const SceneFacts& scene, const std::string& backend) {
  return std::format("{} cameras of {} x {}, {} bytes a set and {} targets on {}", scene.cameras,
                     scene.size.width, scene.size.height, scene.set_bytes, scene.targets, backend);
}

SceneFacts scene_in(const nlohmann::json& json) {
  const PictureSize size{json.at("size").at(0), json.at("size").at(1)};
  return {json.at("cameras"), size, json.at("targets"), json.at("set_bytes")};
}

std::optional<double> number_in(const nlohmann::json& json, const char* key) {
  return json.contains(key) && !json.at(key).is_null() ? std::optional(json.at(key).get<double>())
                                                       : std::nullopt;
}

}  // namespace

std::string bench_json(const BenchReport& report) {
  const Ceilings& ceilings = report.ceilings;
  std::optional<double> upload_sets_per_s;
  if (ceilings.upload_bytes_per_s && report.scene.set_bytes > 0)
    upload_sets_per_s = *ceilings.upload_bytes_per_s / static_cast<double>(report.scene.set_bytes);
  Json json{{report.measurements.front().workload->reads_files() ? "site" : "scenario", report.source}};
  json.update(as_json(report.scene));
  json["backend"] = report.backend;
  json["backend_detail"] = report.backend_detail;
  json["ceilings"] = {{"upload_bytes_per_s", or_null(ceilings.upload_bytes_per_s)},
                      {"upload_sets_per_s", or_null(upload_sets_per_s)},
                      {"device_copy_bytes_per_s", or_null(ceilings.device_copy_bytes_per_s)},
                      {"host_copy_bytes_per_s", ceilings.host_copy_bytes_per_s}};
  json["kernels"] = Json::array();
  for (const cuda::KernelOccupancy& kernel : report.kernels) json["kernels"].push_back(as_json(kernel));
  for (const Measurement& one : report.measurements) {
    Json& workload = json[std::string(one.workload->name)];
    (one.variation.empty() ? workload : workload["variations"][one.variation]) = as_json(one, report);
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Baseline::Baseline(const std::filesystem::path& file) : file_(file) {
  constexpr std::size_t kMostBytes = 4 << 20;
  const std::string text = read_text_file(file, kMostBytes);
  try {
    const auto json = nlohmann::json::parse(text);
    backend_ = json.at("backend");
    scene_ = scene_in(json);
    for (const Workload& workload : kWorkloads) {
      if (!json.contains(workload.name)) continue;
      const nlohmann::json& run = json.at(workload.name);
      Figures& figures = runs_.emplace_back(&workload);
      figures.scene = scene_in(run.contains("scene") ? run.at("scene") : json);
      figures.sets_per_s = run.at("sets_per_s");
      figures.p99_ms = run.at("latency_ms").at("p99");
      figures.gpu_bytes = number_in(run, "gpu_bytes");
      figures.recall = number_in(run, "recall");
      figures.false_share = number_in(run, "false_share");
      figures.counts = run.value("counts", false);
    }
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();  // after the library's own tag
    throw InputError(Place{file},
                     std::format("is not what `bench --json` prints: {}", cause.substr(cause.find(' ') + 1)));
  }
  if (runs_.empty()) throw InputError(Place{file}, "is not what `bench --json` prints: it has no workload");
}

std::vector<const Workload*> Baseline::workloads() const {
  std::vector<const Workload*> workloads(runs_.size());
  std::ranges::transform(runs_, workloads.begin(), &Figures::workload);
  return workloads;
}

void Baseline::require_same(const SceneFacts& scene, const std::string& backend) const {
  const std::string was = scene_text(scene_, backend_);
  if (const std::string is = scene_text(scene, backend); is != was)
    throw InputError(Place{file_},
                     std::format("it had {}, but this run has {}; repeat its options", was, is));
}

std::vector<Baseline::Verdict> Baseline::compare(const BenchReport& report, double threshold) const {
  std::vector<Verdict> verdicts;
  for (const Figures& before : runs_) {
    const Measurement* now = report.find(*before.workload);
    if (now == nullptr) continue;
    const std::string_view name = before.workload->name;
    const std::string was = scene_text(before.scene, backend_);
    if (const std::string is = scene_text(now->scene, report.backend); is != was)
      throw InputError(Place{file_}, std::format("its {} had {}, but this run has {}", name, was, is));
    const auto judge = [&](std::string_view figure, double old_value, double value, int better) {
      const double change = value / old_value - 1;
      verdicts.push_back(
          {std::format("{}: {} {:.2f}, was {:.2f} ({:+.1f}%)", name, figure, value, old_value, 100 * change),
           change * better < -threshold});
    };
    // Flat out, latency is time in the queues; paced, the rate is the cameras'.
    if (before.workload->paced) {
      judge("p99 latency in ms", before.p99_ms, now->run.latency_ms.p99, -1);
    } else {
      judge("sets/s", before.sets_per_s, now->run.sets_per_s, 1);
    }
    if (before.gpu_bytes && now->run.device_bytes)
      judge("GPU memory in GB", *before.gpu_bytes / 1e9, static_cast<double>(*now->run.device_bytes) / 1e9,
            -1);
    // These are shares already, and a hundredth of either is much.
    const auto judge_share = [&](std::string_view figure, double old_value, double value, int better) {
      verdicts.push_back({std::format("{}: {} {:.4f}, was {:.4f}", name, figure, value, old_value),
                          (value - old_value) * better < -threshold / 10});
    };
    if (const auto& score = now->run.score; score && before.recall && before.false_share) {
      judge_share("recall", *before.recall, score->recall, 1);
      judge_share("false share", *before.false_share, score->false_share, -1);
    }
    if (before.counts && !now->objections.empty())
      verdicts.push_back(
          {std::format("{}: its speed no longer counts, as {}", name, now->objections.front()), true});
  }
  if (verdicts.empty()) throw InputError(Place{file_}, "has none of the workloads of this run");
  return verdicts;
}

}  // namespace voxwatch::cli
