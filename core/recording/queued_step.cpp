#include "core/recording/queued_step.h"

#include <algorithm>

#include "core/recording/checkpoints.h"
#include "core/recording/step_codec.h"

namespace voxwatch {
namespace {

constexpr double kStaleFrameS = 1;

StepRecord record_of(const TappedStep& step) {
  const Snapshot& snapshot = step.snapshot;
  StepRecord record{.number = step.input.number,
                    .serial = snapshot.step,
                    .time_s = snapshot.fusion.time_s,
                    .tracks = static_cast<int>(snapshot.fusion.tracks.size()),
                    .frames = static_cast<int>(step.input.packets.size()),
                    .timing = snapshot.timing};
  for (const auto& packet : step.input.packets) record.blobs += static_cast<int>(packet->blobs.size());
  for (const CameraStatus& camera : snapshot.cameras) {
    record.dropped += camera.dropped;
    if (camera.state == CameraState::kWatching && record.time_s - camera.last_frame_time_s <= kStaleFrameS)
      ++record.watching;
  }
  return record;
}

}  // namespace

QueuedStep queued_form(const TappedStep& step) {
  const FusionResult& result = step.snapshot.fusion;
  QueuedStep queued{.record = record_of(step),
                    .flags = (result.cells_overflowed ? kCellsOverflowedFlag : 0) |
                             (result.tracks_overflowed ? kTracksOverflowedFlag : 0) |
                             (result.faint && result.faint->limited ? kFaintLimitedFlag : 0),
                    .faint = result.faint,
                    .settings = step.settings,
                    .site = step.site,
                    .load = step.load,
                    // Before a run's first step nothing has been learnt.
                    .checkpoint = step.snapshot.step > 0 ? step.checkpoint : nullptr,
                    .smoothed = result.evidence != nullptr};
  queued.points = encode_points(result.tracks);
  queued.ids.reserve(result.tracks.size());
  for (const TrackPoint& track : result.tracks) queued.ids.push_back(track.id);
  queued.motion.step = step.input;
  queued.motion.cameras = step.snapshot.cameras;
  for (CameraStatus& camera : queued.motion.cameras) {
    camera.motion = nullptr;
    camera.preview = nullptr;
    camera.close_ups = {};
  }
  return queued;
}

std::size_t bytes_of(const QueuedStep& step) {
  std::size_t bytes = sizeof step + step.points.size() + step.motion.cameras.size() * sizeof(CameraStatus);
  const auto add = [&](const auto& packet) {
    bytes += sizeof *packet + packet->blobs.capacity() * sizeof(Blob) + packet->runs.capacity() * sizeof(Run);
  };
  std::ranges::for_each(step.motion.step.packets, add);
  if (!step.checkpoint) return bytes;
  std::ranges::for_each(step.checkpoint->frames, add);
  return bytes + step.checkpoint->state.size();
}

}  // namespace voxwatch
