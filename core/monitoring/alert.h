// Something that an operator should look at. It is reported when it opens, changes its level, and closes.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "core/site/correction.h"
#include "core/site/zone.h"

namespace voxwatch {

// Recordings hold these numbers, so a new rule goes at the end.
enum class AlertRule : std::uint8_t {
  kFrameRate,
  kLatency,
  kGpuLoad,
  kCameraLost,
  kCameraNoisy,
  kZone,
  kRecording,
  kCameraMoved,
  kOverload,
  kWorkerFailed
};

struct Alert {
  std::uint64_t id = 0;  // from 1 in each run; the same in every report of it
  AlertRule rule = AlertRule::kFrameRate;
  AlertLevel level = AlertLevel::kWarning;
  bool open = true;  // false once its cause has gone
  std::string text;
  double site_time_s = 0;  // of this report
  std::chrono::system_clock::time_point time;
  std::optional<int> camera;
  std::optional<std::uint32_t> track;
  std::optional<CameraCorrection> correction;  // for that camera, where one is known
};

}  // namespace voxwatch
