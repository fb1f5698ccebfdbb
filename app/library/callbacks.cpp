#include "app/library/callbacks.h"

#include <stdexcept>

#include "core/outlets/reports.h"

namespace voxwatch::library {
namespace {

thread_local bool in_callback = false;

void put(Vec3 v, double* out) {
  out[0] = v.x;
  out[1] = v.y;
  out[2] = v.z;
}

VoxwatchTrack public_form(const TrackPoint& point) {
  VoxwatchTrack track{.id = point.id, .cameras = point.cameras, .measured = point.measured ? 1 : 0};
  put(point.position, track.position_m);
  put(point.velocity, track.velocity_mps);
  for (int row = 0; row < 3; ++row) put(point.covariance.rows[row], track.covariance_m2 + 3 * row);
  put(point.extent_m, track.size_m);
  return track;
}

int kind_of(const Event& event) {
  if (!event.alert) return event.kind == EventKind::kNotice ? VOXWATCH_EVENT_NOTICE : VOXWATCH_EVENT_FAULT;
  if (!event.alert->open) return VOXWATCH_EVENT_CLEARED;
  return event.alert->level == AlertLevel::kCritical ? VOXWATCH_EVENT_CRITICAL : VOXWATCH_EVENT_WARNING;
}

}  // namespace

template <class News>
void Callbacks::call(void (*callback)(void*, const News*), const News& news) {
  if (callback == nullptr) return;
  const std::scoped_lock lock(mutex_);
  in_callback = true;
  std::string thrown;
  try {
    callback(options_.user, &news);
  } catch (const std::exception& error) {
    thrown = std::string("a callback threw: ") + error.what();
  } catch (...) {
    thrown = "a callback threw";
  }
  in_callback = false;
  if (!thrown.empty()) throw std::runtime_error(thrown);
}

void Callbacks::tell(const Snapshot& snapshot) {
  std::vector<VoxwatchTrack> tracks;
  tracks.reserve(snapshot.fusion.tracks.size());
  for (const TrackPoint& point : snapshot.fusion.tracks) tracks.push_back(public_form(point));
  VoxwatchStep step{snapshot.fusion.time_s, tracks.data(), static_cast<int>(tracks.size())};
  for (const CameraStatus& camera : snapshot.cameras) {
    if (camera.state == CameraState::kWatching) ++step.cameras_watching;
    step.frames_dropped += camera.dropped;
  }
  call(options_.on_step, step);
}

void Callbacks::tell(const Event& event) {
  const Alert alert = event.alert.value_or(Alert{});
  const std::string rule = event.alert ? rule_name(alert.rule) : "";
  call(options_.on_event, VoxwatchEvent{kind_of(event), event.text.c_str(), rule.c_str(), alert.id,
                                        alert.camera.value_or(-1), alert.track.value_or(0)});
}

bool Callbacks::run_on_this_thread() {
  return in_callback;
}

}  // namespace voxwatch::library
