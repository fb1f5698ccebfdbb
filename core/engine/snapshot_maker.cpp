#include "core/engine/snapshot_maker.h"

#include <algorithm>

#include "core/engine/run_tap.h"
#include "core/files/words.h"
#include "core/profiling/stage.h"

namespace voxwatch {
namespace {

CameraState state_for(Sight sight) {
  if (sight == Sight::kLearning) return CameraState::kLearning;
  if (sight == Sight::kShaken) return CameraState::kShaken;
  if (sight == Sight::kFrozen) return CameraState::kFrozen;
  return sight == Sight::kOverflowed ? CameraState::kOverflowed : CameraState::kWatching;
}

}  // namespace

SnapshotMaker::SnapshotMaker(const EngineDescription& description, const Backend& backend, bool voxels,
                             Controls& controls, EventLog& events)
    : site_(*description.site),
      voxels_(voxels),
      controls_(controls),
      applied_(controls.state()),
      events_(events),
      fusion_(site_, description.volume, description.settings, backend),
      cameras_(site_.cameras.size()) {}

std::shared_ptr<Snapshot> SnapshotMaker::make(const CollatedStep& step, WallClock::time_point started) {
  const StageSpan span(Stage::kFusion);
  const WallClock::time_point began = WallClock::now();
  auto snapshot = std::make_shared<Snapshot>();
  input_ = {step.number};
  std::optional<WallClock::time_point> last_arrival;
  for (const Arrival& arrival : step.arrivals) {
    input_.packets.push_back(arrival.packet);
    note_arrival(arrival);
    last_arrival = std::max(last_arrival.value_or(arrival.arrived), arrival.arrived);
    snapshot->timing.motion_ms = std::max(snapshot->timing.motion_ms, arrival.motion_ms);
  }
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    cameras_[i].drops = step.drops[i];
    cameras_[i].dropped = step.drops[i].total();
    cameras_[i].state = step.endings[i].value_or(cameras_[i].state);
  }
  snapshot->step = steps_++;
  apply_controls();
  const bool wanted = applied_->tap && applied_->tap->wants_checkpoint(step.number);
  checkpoint_ = wanted ? std::make_shared<const Checkpoint>(fusion_.checkpoint()) : nullptr;
  snapshot->fusion = fusion_.advance(input_, voxels_ && applied_->inspection.previews);
  note_inspected(snapshot->fusion);
  snapshot->cameras = cameras_;
  note_limits(snapshot->fusion);

  const WallClock::time_point now = WallClock::now();
  snapshot->timing.fusion_ms = milliseconds_between(began, now);
  snapshot->timing.latency_ms = milliseconds_between(last_arrival.value_or(began), now);
  snapshot->timing.wall_s = milliseconds_between(started, now) / 1000;
  return snapshot;
}

void SnapshotMaker::tap(const Snapshot& snapshot, const SystemLoad& load) const {
  if (applied_->tap)
    applied_->tap->take_step({input_, snapshot, applied_->settings, applied_->site, load, checkpoint_});
}

void SnapshotMaker::apply_controls() {
  const auto before = std::exchange(applied_, controls_.state());
  if (before->settings == applied_->settings && before->site == applied_->site) return;
  fusion_.retune(*applied_->site, *applied_->settings);
}

void SnapshotMaker::note_inspected(const FusionResult& result) {
  if (!applied_->inspection.track) return;
  const auto track = std::ranges::find(result.tracks, *applied_->inspection.track, &TrackPoint::id);
  controls_.change([&](ControlState& state) {
    state.inspected = track != result.tracks.end() ? std::optional(*track) : std::nullopt;
    state.inspected_s = result.time_s;
  });
}

void SnapshotMaker::note_arrival(const Arrival& arrival) {
  const MotionPacket& packet = *arrival.packet;
  const SiteCamera& camera = site_.cameras[packet.camera];
  CameraStatus& status = cameras_[packet.camera];
  status.state = state_for(packet.sight);
  status.last_frame_time_s = camera.clock.frame_time_s(packet.source_time_s);
  status.motion = arrival.packet;
  status.preview = arrival.preview;
  status.close_ups = arrival.close_ups;
  ++status.frames;
  const auto count = [&](Sight sight, std::int64_t& frames, const char* cause) {
    if (packet.sight != sight || frames++ > 0) return;
    events_.add(EventKind::kNotice, std::format("camera {}: at {:.2f} s {}", in_quotes(camera.name),
                                                status.last_frame_time_s, cause));
  };
  count(Sight::kOverflowed, status.overflows,
        "more of the picture moved than motion.max_lit_share allows; such frames are left out. For large "
        "objects, use the preset 'close'");
  count(Sight::kShaken, status.shaken, "it was shaken; it is left out each time until it has settled");
  count(Sight::kFrozen, status.frozen, "its picture froze; it is left out each time until that is over");
}

void SnapshotMaker::note_limits(const FusionResult& result) {
  if (result.cells_overflowed && !std::exchange(told_of_cells_, true)) {
    events_.add(EventKind::kNotice,
                std::format("at {:.2f} s carving ran out of cells (carving.max_cells); such steps "
                            "find only what more cameras agree on",
                            result.time_s));
  }
  // At first the noise is still being learnt.
  constexpr int kSettledSearches = 30;
  if (result.faint && ++faint_searches_ >= kSettledSearches &&
      !std::exchange(result.faint->limited ? told_of_faint_limit_ : told_of_faint_, true)) {
    const char* limit = "; the cells ran out (carving.max_cells), or the threshold would be lower";
    events_.add(EventKind::kNotice,
                std::format("at {:.2f} s faint objects are sought at {:.1f} sigma in {} cameras{}",
                            result.time_s, result.faint->threshold_sigma, result.faint->cameras,
                            result.faint->limited ? limit : ""));
  }
  if (result.tracks_overflowed && !std::exchange(told_of_tracks_, true)) {
    events_.add(
        EventKind::kNotice,
        std::format("at {:.2f} s there were more objects than tracking.max_tracks; the rest get no track",
                    result.time_s));
  }
}

}  // namespace voxwatch
