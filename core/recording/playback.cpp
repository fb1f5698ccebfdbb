#include "core/recording/playback.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <future>
#include <map>

#include "core/engine/close_up.h"
#include "core/recording/stored_scene.h"
#include "core/recording/stored_source.h"

namespace voxwatch {
namespace {

// Reads one camera's pictures, and goes on from the last where that is quicker than seeking.
class PictureCursor {
 public:
  // Null where that frame is not stored.
  const Picture* at(const Recording& recording, const CameraStatus& status) {
    constexpr double kWorthReadingOnS = 2;
    constexpr double kSameTimeS = 1e-6;
    const double wanted_s = status.motion->source_time_s;
    if (!frame_ || wanted_s < frame_->source_time_s - kSameTimeS ||
        wanted_s > frame_->source_time_s + kWorthReadingOnS) {
      frame_.reset();
      const int camera = status.motion->camera;
      const auto holds = [&](TimeSpan span) { return span.contains(status.last_frame_time_s); };
      if (std::ranges::none_of(recording.picture_spans(camera), holds)) return nullptr;
      source_ = open_stored_pictures(recording.folder(), camera, {status.last_frame_time_s});
      if (!source_) return nullptr;
      if (!pool_) pool_.emplace(*source_->info().format, 2);
      frame_ = source_->next(&*pool_);
    }
    while (frame_ && frame_->source_time_s < wanted_s - kSameTimeS) frame_ = source_->next(&*pool_);
    return frame_ && frame_->source_time_s <= wanted_s + kSameTimeS ? &frame_->picture : nullptr;
  }

 private:
  std::unique_ptr<FrameSource> source_;
  std::optional<PicturePool> pool_;
  std::optional<Frame> frame_;
};

bool sees_track(const ControlState& controls, const Camera& camera) {
  return controls.inspected && camera.sees(controls.inspected->position);
}

}  // namespace

struct Playback::Caches {
  std::int64_t scene_revision = 0;
  std::optional<StoredScene> scene;
  std::map<int, PictureCursor> pictures;
  std::deque<Recording> side_readers;
};

Playback::Playback(const std::filesystem::path& recording)
    : recording_(recording), caches_(std::make_unique<Caches>()) {}

Playback::~Playback() = default;

std::shared_ptr<const Snapshot> Playback::snapshot(const StepRecord& step, const PlaybackDetail& detail) {
  const Revision revision = recording_.revision(step.revision);
  auto snapshot = std::make_shared<Snapshot>();
  snapshot->step = step.serial;
  snapshot->timing = step.timing;
  snapshot->fusion = recording_.tracks_at(step.number).value_or(FusionResult{step.time_s});
  detail.edits.apply(snapshot->fusion);
  snapshot->cameras.resize(revision.site->cameras.size());
  add_motion(step, *snapshot);
  for (int camera = 0; detail.previews && camera < std::ssize(snapshot->cameras); ++camera)
    snapshot->cameras[camera].preview = recording_.preview_at(camera, step.number);
  if (detail.voxels) add_details(revision, *snapshot);
  if (detail.inspection.track || detail.inspection.crop)
    add_close_ups(revision, detail.inspection, *snapshot);
  return snapshot;
}

std::vector<std::optional<FusionResult>> Playback::first_tracks_in(std::span<const TimeSpan> spans) {
  // They mostly wait for the disk, so their number does not follow the cores.
  constexpr std::size_t kMostSideReaders = 5;
  constexpr std::size_t kSpansForReader = 16;
  std::vector<std::optional<FusionResult>> found(spans.size());
  std::atomic<std::size_t> next = 0;
  const auto read_with = [&](const Recording* recording) {
    for (std::size_t i = next++; i < spans.size(); i = next++) {
      if (const auto step = recording->first_step_in(spans[i])) found[i] = recording->tracks_at(step->number);
    }
  };
  std::vector<std::future<void>> sides;
  for (std::size_t i = 0; i < std::min(spans.size() / kSpansForReader, kMostSideReaders); ++i) {
    if (i == caches_->side_readers.size()) caches_->side_readers.emplace_back(recording_.folder());
    sides.push_back(std::async(std::launch::async, read_with, &caches_->side_readers[i]));
  }
  read_with(&recording_);
  for (std::future<void>& side : sides) side.get();
  return found;
}

// A slow camera's newest packet lies in an earlier step.
void Playback::add_motion(const StepRecord& step, Snapshot& snapshot) {
  std::map<std::int64_t, std::optional<StepMotion>> read;
  const auto& own = read[step.number] = recording_.motion_at(step.number);
  if (!own) return;
  snapshot.cameras = own->cameras;
  for (int camera = 0; camera < std::ssize(snapshot.cameras); ++camera) {
    CameraStatus& status = snapshot.cameras[camera];
    if (const auto number = own->newest_in[camera]) {
      const auto [place, is_new] = read.try_emplace(*number);
      if (is_new) place->second = recording_.motion_at(*number);
      for (std::size_t i = 0; place->second && i < place->second->step.packets.size(); ++i) {
        if (place->second->step.packets[i]->camera == camera) status.motion = place->second->step.packets[i];
      }
    }
    constexpr std::array kWithoutFrames{CameraState::kEnded, CameraState::kFaulted, CameraState::kLost,
                                        CameraState::kShed};
    if (!status.motion && std::ranges::count(kWithoutFrames, status.state) == 0)
      status.state = CameraState::kWaiting;
  }
}

void Playback::add_details(const Revision& revision, Snapshot& snapshot) {
  if (!caches_->scene || caches_->scene_revision != revision.id) {
    caches_->scene.emplace(*revision.site, revision.settings);
    caches_->scene_revision = revision.id;
  }
  StoredScene& scene = *caches_->scene;
  std::vector<std::shared_ptr<const MotionPacket>> packets;
  for (const CameraStatus& camera : snapshot.cameras) {
    if (camera.motion) packets.push_back(camera.motion);
  }
  scene.look_at(snapshot.fusion.time_s, packets);
  for (TrackPoint& track : snapshot.fusion.tracks) track.blobs = scene.blobs_of(track);
  snapshot.fusion.voxels = scene.carve(snapshot.fusion.tracks);
}

void Playback::add_close_ups(const Revision& revision, const Inspection& inspection, Snapshot& snapshot) {
  ControlState controls{.inspection = inspection, .inspected_s = snapshot.fusion.time_s};
  for (const TrackPoint& track : snapshot.fusion.tracks) {
    if (track.id == inspection.track) controls.inspected = track;
  }
  for (int index = 0; index < std::ssize(snapshot.cameras); ++index) {
    CameraStatus& status = snapshot.cameras[index];
    if (!status.motion) continue;
    const Camera camera = revision.site->cameras[index].calibrated_at(status.motion->source_time_s);
    const bool wanted = (inspection.crop && inspection.crop->camera == index) || sees_track(controls, camera);
    if (!wanted) continue;
    if (const Picture* picture = caches_->pictures[index].at(recording_, status))
      status.close_ups =
          close_ups(crops_wanted(controls, index, camera, status.last_frame_time_s), picture->view());
  }
}

}  // namespace voxwatch
