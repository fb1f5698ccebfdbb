#include "core/outlets/reports.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <nlohmann/json.hpp>

#include "core/files/dates.h"
#include "core/files/words.h"
#include "core/scoring/spread.h"
#include "core/site/zone_check.h"

namespace voxwatch {
namespace {

using Json = nlohmann::ordered_json;

// A name need not be UTF-8.
std::string text_of(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json alert_json(const AlertReport& report) {
  const Alert& alert = report.alert;
  Json json;
  json["type"] = "alert";
  json["time"] = std::round(alert.site_time_s * 1e6) / 1e6;
  json["utc"] = utc_text(alert.time);
  json["site"] = report.site;
  json["id"] = alert.id;
  json["rule"] = report.rule;
  json["level"] = word_for(alert.level);
  json["open"] = alert.open;
  json["text"] = alert.text;
  json["camera"] = alert.camera ? Json(report.camera) : Json();
  json["track"] = alert.track ? Json(*alert.track) : Json();
  return json;
}

// Steps hold only numbers and come by the thousand, so they go through no tree.
std::string step_json(const StepReport& step) {
  std::string json =
      std::format(R"({{"type":"step","time":{:.6f},"utc":"{}","cameras_watching":{},"tracks":[)", step.time_s,
                  utc_text(step.published), step.cameras_watching);
  const auto out = std::back_inserter(json);
  const auto add = [&](const char* prefix, const auto& vector) {
    for (const auto& [axis, value] : {std::pair{'x', vector.x}, {'y', vector.y}, {'z', vector.z}}) {
      std::format_to(out, R"(,"{}{}":{})", prefix, axis,
                     std::isfinite(value) ? std::format("{:.5f}", value) : "null");
    }
  };
  for (const TrackPoint& track : step.tracks) {
    std::format_to(out, R"({}{{"id":{})", json.back() == '[' ? "" : ",", track.id);
    add("", track.position);
    add("v", track.velocity);
    add("s", spread_of(track.covariance).sigma_m);
    add("size_", track.extent_m);
    std::format_to(out, R"(,"cameras":{},"state":"{}"}})", track.cameras,
                   track.measured ? "measured" : "predicted");
  }
  return json + "]}";
}

}  // namespace

std::string rule_name(AlertRule rule) {
  constexpr std::array kNames{"frame_rate", "latency",   "gpu_load",     "camera_lost", "camera_noisy",
                              "zone",       "recording", "camera_moved", "overload",    "worker_failed"};
  const auto index = static_cast<std::size_t>(rule);
  return index < kNames.size() ? kNames[index] : "other";
}

std::string state_of(const Alert& alert) {
  return alert.open ? word_for(alert.level) : "cleared";
}

std::string json_of(const Report& report) {
  return report.step ? step_json(*report.step) : text_of(alert_json(*report.alert));
}

std::string json_of(const AlertMessage& message) {
  Json json = alert_json(message.report);
  json["held_back"] = message.held_back;
  json["held"] = Json::array();
  for (const AlertReport& report : message.held) json["held"].push_back(alert_json(report));
  return text_of(json);
}

std::string log_line(const AlertReport& report) {
  const Alert& alert = report.alert;
  return std::format("{} voxwatch: alert at {:.2f} s, {}: {}", utc_text(alert.time), alert.site_time_s,
                     state_of(alert), on_one_line(alert.text));
}

}  // namespace voxwatch
