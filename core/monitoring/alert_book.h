// The alerts that are open. Rules say how each cause stands as often as they like; only a change makes a
// report. It has no clock, so a report's times are left to its reader. One thread.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "core/monitoring/alert.h"

namespace voxwatch {

struct AlertCause {
  AlertRule rule = AlertRule::kFrameRate;
  std::optional<int> camera;
  std::optional<std::uint32_t> track;
  std::string zone;

  friend auto operator<=>(const AlertCause&, const AlertCause&) = default;
};

class AlertBook {
 public:
  // No level closes the alert. `describe` gives the text, and is called only for a report.
  template <class Describe>
  void set(const AlertCause& cause, std::optional<AlertLevel> level, Describe describe,
           const std::optional<CameraCorrection>& correction = std::nullopt) {
    if (level != level_of(cause)) report(cause, level, describe(), correction);
  }
  // Reports an open alert again, with new words.
  void restate(const AlertCause& cause, std::string text) {
    if (const auto level = level_of(cause)) report(cause, level, std::move(text));
  }
  void close_all(const std::string& text);

  std::optional<AlertLevel> level_of(const AlertCause& cause) const;
  std::vector<Alert> take_reports() { return std::exchange(reports_, {}); }

 private:
  void report(const AlertCause& cause, std::optional<AlertLevel> level, std::string text,
              const std::optional<CameraCorrection>& correction = std::nullopt);

  std::map<AlertCause, Alert> open_;
  std::vector<Alert> reports_;
  std::uint64_t last_id_ = 0;
};

}  // namespace voxwatch
