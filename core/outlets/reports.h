// What leaves the machine, and its text. Fields may be added to the JSON; none may change. Any thread.
#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "core/monitoring/alert.h"
#include "core/tracking/fusion_result.h"

namespace voxwatch {

struct StepReport {
  double time_s = 0;
  std::chrono::system_clock::time_point published;
  int cameras_watching = 0;
  std::vector<TrackPoint> tracks;
};

struct AlertReport {
  Alert alert;
  std::string rule;  // also "fault" and "test", which are no rules of the engine's
  std::string site, camera;
};

// One of the two.
struct Report {
  std::shared_ptr<const StepReport> step;
  std::shared_ptr<const AlertReport> alert;
};

// One webhook or e-mail.
struct AlertMessage {
  AlertReport report;
  std::int64_t held_back = 0;     // alerts since the last message that got none of their own
  std::vector<AlertReport> held;  // the newest of those, oldest first
};

std::string rule_name(AlertRule rule);
// "warning", "critical" or "cleared"
std::string state_of(const Alert& alert);

// None of these holds a line break.
std::string json_of(const Report& report);
std::string json_of(const AlertMessage& message);
std::string log_line(const AlertReport& report);

}  // namespace voxwatch
