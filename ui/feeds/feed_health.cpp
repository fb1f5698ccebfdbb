#include "ui/feeds/feed_health.h"

#include <QStringList>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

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
    case CameraState::kShaken:
      return {"Shaken", theme().warning};
    case CameraState::kFrozen:
      return {"Frozen", theme().warning};
    case CameraState::kLost:
      return {"Reconnecting", theme().fault};
    case CameraState::kShed:
      return {"Left out", theme().warning};
    case CameraState::kEnded:
      return {"Ended", theme().muted};
    case CameraState::kFaulted:
      break;
  }
  return {"Fault", theme().fault};
}

// Coarse, so that it does not flicker from one step to the next.
QString age_in_words(double age_s) {
  if (age_s < 0.995) return QString("%1 ms old").arg(std::max(1L, std::lround(age_s * 100)) * 10);
  if (age_s < 120) return QString("%1 s old").arg(age_s, 0, 'f', age_s < 10 ? 1 : 0);
  return QString("%1 min old").arg(age_s / 60, 0, 'f', 0);
}

}  // namespace

QString FeedHealth::summary() const {
  QStringList parts{state, rate, drops, age};
  parts.removeAll(QString());
  return name + ": " + parts.join(", ");
}

FeedHealth feed_health(const LiveRun& run, std::size_t camera) {
  const CameraStatus& status = run.snapshot().cameras[camera];
  const bool over = status.state == CameraState::kEnded || status.state == CameraState::kFaulted;
  const bool begun = status.frames > 0;
  const std::optional<double> frames_per_s = run.rates(camera).frames.per_s();
  const double behind_s = std::max(0.0, run.snapshot().fusion.time_s - status.last_frame_time_s);
  // Where every camera stalls, site time stands still too, and only the rate can tell.
  const bool all_stalled = begun && behind_s < kStaleS && frames_per_s.value_or(1) == 0;
  // So it does where the link to the engine is lost, and then no age is known.
  const bool cut_off = status.state == CameraState::kLost && behind_s < kStaleS;
  const bool fresh = !over && behind_s < kStaleS && !all_stalled && !cut_off;
  const auto [state, colour] = state_of(status, fresh);
  const QString age =
      all_stalled ? "over 1 s old" : age_in_words(behind_s + run.snapshot().timing.latency_ms / 1000);
  return {
      .name = QString::fromStdString(run.description().site->cameras[camera].name),
      .state = state,
      .state_colour = colour,
      .rate = frames_per_s && begun && !over ? QString("%1 fps").arg(*frames_per_s, 0, 'f', 0) : QString(),
      .drops = QString("%1 dropped").arg(status.dropped),
      .age = begun && !over && !cut_off ? age : QString(),
      .ever_dropped = status.dropped > 0,
      .dropping = run.rates(camera).drops.per_s().value_or(0) > 0,
      .fresh = fresh};
}

}  // namespace voxwatch::ui
