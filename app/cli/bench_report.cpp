#include "app/cli/bench_report.h"

#include <format>
#include <nlohmann/json.hpp>

namespace voxwatch::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json as_json(const Percentiles& p) {
  return {{"p50", p.p50}, {"p99", p.p99}, {"max", p.most}};
}

Json as_json(const PipelineRun& run) {
  return {{"sets", run.sets},
          {"sets_per_s", run.sets_per_s},
          {"latency_ms", as_json(run.latency_ms)},
          {"motion_ms", as_json(run.motion_ms)},
          {"fusion_ms", as_json(run.fusion_ms)},
          {"dropped_frames", run.dropped_frames},
          {"overflowed_frames", run.overflowed_frames},
          {"recall", run.score.recall},
          {"false_share", run.score.false_share},
          {"mean_error_m", or_null(run.score.mean_error_m)},
          {"id_switches", run.score.id_switches},
          {"gpu_bytes", or_null(run.device_bytes)}};
}

std::string as_text(const Percentiles& p) {
  return std::format("{:.1f} / {:.1f} / {:.1f}", p.p50, p.p99, p.most);
}

}  // namespace

std::string bench_table(const BenchReport& report) {
  std::string text =
      std::format("{}: {} cameras of {} x {}, {} targets, {:.0f} MB a set\nBack end: {} ({})\n",
                  report.scenario, report.cameras, report.size.width, report.size.height, report.targets,
                  static_cast<double>(report.set_bytes) / 1e6, report.backend, report.backend_detail);
  if (const auto ceiling = report.ceiling_sets_per_s()) {
    text +=
        std::format("Upload ceiling: {:.1f} GB/s, or {:.1f} sets/s; flat out reaches {:.0f}% of it\n",
                    *report.upload_bytes_per_s / 1e9, *ceiling, 100 * report.flat_out.sets_per_s / *ceiling);
  }
  const auto line = [&](std::string_view name, std::string_view left, std::string_view right) {
    text += std::format("{:<31}{:<26}{}\n", name, left, right);
  };
  const auto row = [&](std::string_view name, auto cell) {
    line(name, cell(report.flat_out), cell(report.paced));
  };
  using Run = const PipelineRun&;
  line("\n", " Flat out", " At the cameras' pace");
  row("Sets timed", [](Run r) { return std::to_string(r.sets); });
  row("Sets/s", [](Run r) { return std::format("{:.1f}", r.sets_per_s); });
  row("Latency, ms (p50 / p99 / max)", [](Run r) { return as_text(r.latency_ms); });
  row("Slowest frame's motion, ms", [](Run r) { return as_text(r.motion_ms); });
  row("Carving and tracking, ms", [](Run r) { return as_text(r.fusion_ms); });
  row("Frames dropped", [](Run r) { return std::to_string(r.dropped_frames); });
  row("Frames with too much motion", [](Run r) { return std::to_string(r.overflowed_frames); });
  row("Recall", [](Run r) { return std::format("{:.4f}", r.score.recall); });
  row("False share", [](Run r) { return std::format("{:.4f}", r.score.false_share); });
  row("Mean error, m",
      [](Run r) { return r.score.mean_error_m ? std::format("{:.3f}", *r.score.mean_error_m) : "no match"; });
  row("Identity switches", [](Run r) { return std::to_string(r.score.id_switches); });
  if (report.flat_out.device_bytes) {
    row("GPU memory in use, GB",
        [](Run r) { return std::format("{:.2f}", static_cast<double>(*r.device_bytes) / 1e9); });
  }
  return text;
}

std::string bench_json(const BenchReport& report) {
  const Json json{{"scenario", report.scenario},
                  {"cameras", report.cameras},
                  {"size", {report.size.width, report.size.height}},
                  {"targets", report.targets},
                  {"set_bytes", report.set_bytes},
                  {"backend", report.backend},
                  {"backend_detail", report.backend_detail},
                  {"ceilings",
                   {{"upload_bytes_per_s", or_null(report.upload_bytes_per_s)},
                    {"upload_sets_per_s", or_null(report.ceiling_sets_per_s())}}},
                  {"flat_out", as_json(report.flat_out)},
                  {"paced", as_json(report.paced)}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace voxwatch::cli
