// An immutable picture of one step: all that a console or a writer needs.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "core/compute/motion_packet.h"
#include "core/compute/preview.h"
#include "core/tracking/fusion_result.h"

namespace voxwatch {

enum class CameraState : std::uint8_t {
  kWaiting,
  kLearning,
  kWatching,
  kOverflowed,
  kEnded,
  kFaulted,
  kShaken,
  kFrozen,
  kLost,  // a live camera whose stream has gone, and is being sought
  kShed   // left out, as there is too much work
};

struct Regime;

// Frames that never reached a step, by the stage that left them out. They count from the start.
struct Drops {
  std::int64_t source = 0;  // lost on the way from the camera, or not decoded
  std::int64_t queue = 0;   // pushed out of a full queue
  std::int64_t late = 0;    // came after their step's deadline
  std::int64_t shed = 0;    // given up on purpose, to hold the latency

  std::int64_t total() const { return source + queue + late + shed; }
};

// Cut from a camera's newest frame as the inspection asked. Each is null where it was not asked for, or lies
// outside the picture.
struct CloseUps {
  std::shared_ptr<const Preview> region;
  std::shared_ptr<const Preview> track;  // round where the track with this id was expected
  std::uint32_t track_id = 0;
};

struct CameraStatus {
  CameraState state = CameraState::kWaiting;
  std::int64_t frames = 0;  // these five count from the start
  std::int64_t dropped = 0;
  std::int64_t overflows = 0;
  std::int64_t shaken = 0;
  std::int64_t frozen = 0;
  double last_frame_time_s = 0;                // site time
  std::shared_ptr<const MotionPacket> motion;  // the newest; null before the first frame
  std::shared_ptr<const Preview> preview;      // the newest; null for a table, or where none was asked for
  CloseUps close_ups;
  Drops drops;  // what `dropped` is made of
};

struct StepTiming {
  double motion_ms = 0;   // the slowest of the step's frames
  double fusion_ms = 0;   // carving, objects and tracks
  double latency_ms = 0;  // from the arrival of the step's last frame to this snapshot
  double wall_s = 0;      // when it was published, counted from the engine's start
};

struct Snapshot {
  std::int64_t step = 0;  // counts published steps, from 0
  FusionResult fusion;
  std::vector<CameraStatus> cameras;  // in the site's order
  StepTiming timing;
  std::shared_ptr<const Regime> regime;  // what adaptive control has decided; null unless the run is live
};

}  // namespace voxwatch
