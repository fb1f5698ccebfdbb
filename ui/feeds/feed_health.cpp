#include "ui/feeds/feed_health.h"

#include <utility>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr double kStaleS = 1.5;

std::pair<QString, QColor> state_of(const CameraStatus& status, bool fresh) {
  switch (status.state) {
    case CameraState::kWaiting:
      return {"Waiting", theme().muted};
    case CameraState::kLearning:
      return {"Learning", theme().accent};
    case CameraState::kWatching:
      if (fresh) return {"Watching", theme().healthy};
      // A table has no row where nothing was detected; a camera that sends no picture is at fault.
      if (status.motion && status.motion->sight == Sight::kPointsOnly)
        return {"No detections", theme().muted};
      return {"Stalled", theme().warning};
    case CameraState::kOverflowed:
      return {"Too much motion", theme().warning};
    case CameraState::kEnded:
      return {"Ended", theme().muted};
    case CameraState::kFaulted:
      break;
  }
  return {"Fault", theme().fault};
}

}  // namespace

QString FeedHealth::summary() const {
  return name + ": " + state + (rate.isEmpty() ? "" : ", " + rate) + ", " + drops;
}

FeedHealth feed_health(const LiveRun& run, std::size_t camera) {
  const CameraStatus& status = run.snapshot().cameras[camera];
  const bool over = status.state == CameraState::kEnded || status.state == CameraState::kFaulted;
  const bool fresh = !over && run.snapshot().fusion.time_s - status.last_frame_time_s < kStaleS;
  const auto [state, colour] = state_of(status, fresh);
  const auto frames_per_s = status.frames > 0 ? run.rates(camera).frames.per_s() : std::nullopt;
  return {.name = QString::fromStdString(run.description().site->cameras[camera].name),
          .state = state,
          .state_colour = colour,
          .rate = frames_per_s && !over ? QString("%1 fps").arg(*frames_per_s, 0, 'f', 0) : QString(),
          .drops = QString("%1 dropped").arg(status.dropped),
          .dropping = run.rates(camera).drops.per_s().value_or(0) > 0,
          .fresh = fresh};
}

}  // namespace voxwatch::ui
