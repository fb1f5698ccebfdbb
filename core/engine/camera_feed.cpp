#include "core/engine/camera_feed.h"

#include "core/engine/close_up.h"
#include "core/profiling/stage.h"
#include "core/tracking/step.h"

namespace voxwatch {

CameraFeed::CameraFeed(int index, const SiteCamera& camera, std::unique_ptr<FrameSource> source,
                       MotionStage stage, const HostAllocator& allocate, const FeedContext& context)
    : index_(index),
      geometry_(camera.calibrated()),
      context_(context),
      stage_(std::move(stage)),
      reader_(index, camera, std::move(source), allocate, context) {}

void CameraFeed::process() {
  while (std::optional<QueuedFrame> queued = reader_.take()) {
    update_geometry(queued->frame);
    if (has_pictures()) guide_stage(queued->time_s);
    Arrival arrival = find_motion(*queued);
    queued->frame = {};  // its picture goes back to the pool before any wait
    context_.collator.deliver(index_, queued->ticket, std::move(arrival));
  }
}

void CameraFeed::update_geometry(const Frame& frame) {
  const auto controls = context_.controls.state();
  const SiteCamera& camera = controls->site->cameras[index_];
  if (camera.moves() || camera.camera_from_world != geometry_.pose().camera_from_world)
    geometry_ = camera.calibrated_at(frame.source_time_s);
}

// Live, an older outlook is better than a wait.
void CameraFeed::guide_stage(double time_s) {
  const std::int64_t step = step_for(time_s, context_.settings.system.target_fps);
  if (!context_.live) context_.collator.await(step - kOutlookLagSteps);
  if (const auto outlook = context_.outlooks.for_step(step))
    stage_.guide(guidance_for(*outlook, geometry_, time_s));
}

Arrival CameraFeed::find_motion(const QueuedFrame& queued) {
  const StageSpan span(Stage::kMotion);
  const WallClock::time_point began = WallClock::now();
  const Frame& frame = queued.frame;
  const auto controls = context_.controls.state();
  stage_.retune(controls->settings->motion, controls->site->cameras[index_].masks);
  const auto preview = has_pictures() && context_.previews ? std::make_shared<Preview>() : nullptr;
  auto packet = std::make_shared<const MotionPacket>(
      has_pictures() ? stage_.process(frame.picture.view(), frame.source_time_s, preview.get())
                     : stage_.process(frame.points, frame.source_time_s));
  const double time_s = queued.time_s;
  CloseUps cut =
      has_pictures() ? close_ups(*controls, index_, geometry_, frame.picture.view(), time_s) : CloseUps{};
  return {std::move(packet), preview, queued.arrived, milliseconds_between(began, WallClock::now()),
          std::move(cut)};
}

}  // namespace voxwatch
