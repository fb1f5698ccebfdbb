#include "app/calibrate/report_forms.h"

#include <algorithm>
#include <format>
#include <nlohmann/json.hpp>

#include "core/files/words.h"

namespace voxwatch::cli {
namespace {

using calibration::CameraReport;
using calibration::Report;
using Json = nlohmann::ordered_json;

std::string word_for(const CameraReport& camera) {
  return calibration::kVerdictWords[static_cast<std::size_t>(camera.verdict)];
}

std::string figure(std::optional<double> value, int decimals) {
  return value ? std::format("{:.{}f}", *value, decimals) : "-";
}

std::string camera_table(const Report& report) {
  std::size_t width = 6;
  for (const CameraReport& camera : report.cameras) width = std::max(width, camera.name.size());
  const bool timed = report.method == "motion";
  std::string text = std::format("{:{}}  {:14}  {:>12}  {:>11}  {:>6}  {:>7}  {:>8}{}\n", "camera", width,
                                 "verdict", "observations", "held-out px", "95% px", "aim deg", "focal px",
                                 timed ? "    offset s      rate  readout ms" : "");
  for (const CameraReport& camera : report.cameras) {
    std::string verdict = word_for(camera);
    std::ranges::replace(verdict, '_', ' ');
    text += std::format("{:{}}  {:14}  {:>12}  {:>11}  {:>6}  {:>7}  {:>8}", camera.name, width, verdict,
                        camera.observations, figure(camera.held_out_median_px, 2),
                        figure(camera.held_out_p95_px, 2), figure(camera.aim_uncertainty_deg, 3),
                        figure(camera.focal_px, 1));
    if (const auto& clock = camera.clock)
      text +=
          std::format("  {:10.4f}  {:8.6f}  {:10.1f}", clock->offset_s, clock->rate, 1000 * clock->readout_s);
    text += '\n';
  }
  return text;
}

std::string remark_on(const CameraReport& camera, const Report& report) {
  const bool left_out = report.site && report.method == "motion";
  return std::format("{} is {}: {}.\n", in_quotes(camera.name),
                     camera.solved() ? "weak"
                     : left_out      ? "left out"
                                     : "not solved",
                     camera.reason);
}

Json or_null(std::optional<double> value) {
  return value ? Json(*value) : Json();
}

Json camera_json(const CameraReport& camera) {
  Json clock;
  if (camera.clock)
    clock = {{"offset", camera.clock->offset_s},
             {"rate", camera.clock->rate},
             {"readout", camera.clock->readout_s}};
  return {{"name", camera.name},
          {"verdict", word_for(camera)},
          {"solved", camera.solved()},
          {"reason", camera.reason},
          {"observations", camera.observations},
          {"held_out_median_px", or_null(camera.held_out_median_px)},
          {"held_out_p95_px", or_null(camera.held_out_p95_px)},
          {"aim_uncertainty_deg", or_null(camera.aim_uncertainty_deg)},
          {"focal_px", or_null(camera.focal_px)},
          {"clock", clock}};
}

}  // namespace

std::string report_text(const Report& report) {
  std::string text = camera_table(report);
  for (const CameraReport& camera : report.cameras) {
    if (!camera.reason.empty()) text += remark_on(camera, report);
  }
  for (const auto& landmark : report.landmarks) {
    text += std::format("Landmark {} in {}: {} px\n", in_quotes(landmark.name), in_quotes(landmark.camera),
                        figure(landmark.residual_px, 2));
  }
  for (const auto& position : report.positions)
    text += std::format("Position of {}: {:.3f} m\n", in_quotes(position.camera), position.residual_m);
  return report.scale ? text + report.scale->note + '\n' : text;
}

std::string report_json(const Report& report) {
  Json json{{"method", report.method},
            {"written", report.site.has_value()},
            {"failure", report.site ? Json() : Json(report.failure)},
            {"scale", nullptr}};
  if (const auto& scale = report.scale)
    json["scale"] = {
        {"fixed_by", scale->fixed_by}, {"residual_m", or_null(scale->residual_m)}, {"note", scale->note}};
  for (const char* key : {"cameras", "overlaps", "landmarks", "positions"}) json[key] = Json::array();
  for (const CameraReport& camera : report.cameras) json["cameras"].push_back(camera_json(camera));
  for (const auto& overlap : report.overlaps) {
    json["overlaps"].push_back(
        {{"cameras", Json::array({overlap.first, overlap.second})}, {"seconds", overlap.seconds}});
  }
  for (const auto& landmark : report.landmarks) {
    json["landmarks"].push_back({{"name", landmark.name},
                                 {"camera", landmark.camera},
                                 {"pixel", {landmark.pixel.x, landmark.pixel.y}},
                                 {"residual_px", or_null(landmark.residual_px)}});
  }
  for (const auto& position : report.positions)
    json["positions"].push_back({{"camera", position.camera}, {"residual_m", position.residual_m}});
  json["warnings"] = report.warnings;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string site_comments(const Report& report) {
  std::string text = report.scale ? "# " + report.scale->note + '\n' : "";
  for (const CameraReport& camera : report.cameras) {
    if (!camera.solved()) text += "# " + remark_on(camera, report);
  }
  return text;
}

}  // namespace voxwatch::cli
