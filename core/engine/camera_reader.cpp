#include "core/engine/camera_reader.h"

#include "core/engine/run_tap.h"
#include "core/files/words.h"
#include "core/profiling/stage.h"
#include "core/tracking/step.h"

namespace voxwatch {

CameraReader::CameraReader(int index, const SiteCamera& camera, std::unique_ptr<FrameSource> source,
                           const HostAllocator& allocate, const FeedContext& context)
    : index_(index),
      camera_(camera),
      context_(context),
      source_(std::move(source)),
      // Besides those in the queue, one is being read and one judged.
      pool_(pool_for(source_->info(), context.settings.ring_capacity + 2, allocate)),
      queue_(context.settings.ring_capacity) {}

void CameraReader::read() {
  std::optional<Event> fault;
  try {
    read_frames();
  } catch (const InputError& error) {
    fault = Event{EventKind::kInputFault, error.what()};
  } catch (const std::exception& error) {
    fault = Event{EventKind::kFault, "camera " + in_quotes(camera_.name) + ": " + error.what()};
  }
  pass_on_notices();  // what led up to a fault may explain it
  if (fault) context_.events.add(fault->kind, std::move(fault->text));
  queue_.close();
  context_.collator.end(index_, fault ? CameraState::kFaulted : CameraState::kEnded);
}

void CameraReader::pass_on_notices() {
  for (std::string& text : source_->take_notices()) context_.events.add(EventKind::kNotice, std::move(text));
}

void CameraReader::read_frames() {
  while (true) {
    std::optional<Frame> frame = [&] {
      const StageSpan span(Stage::kRead);
      return source_->next(pool_ ? &*pool_ : nullptr);
    }();
    pass_on_notices();
    if (!frame) return;
    // The clock may be corrected while it runs.
    const double time_s =
        context_.controls.state()->site->cameras[index_].clock.frame_time_s(frame->source_time_s);
    if (time_s >= context_.end_time_s) return;
    const std::uint64_t ticket =
        context_.collator.announce(index_, step_for(time_s, context_.settings.system.target_fps));
    if (context_.clock.allow_for(time_s)) {
      context_.events.add(EventKind::kNotice,
                          "this machine cannot read the sources at their own pace, so they play slower");
    }
    const auto due = context_.clock.wait_until(time_s);
    if (!due) return;
    if (const auto tap = context_.controls.state()->tap) tap->take_frame(index_, *frame);

    QueuedFrame queued{std::move(*frame), ticket, *due, time_s};
    if (!context_.live) {
      queue_.push(std::move(queued));
    } else if (const auto dropped = queue_.push_dropping(std::move(queued))) {
      context_.collator.drop(index_, dropped->ticket, &Drops::queue);
    }
  }
}

void CameraReader::stop() {
  source_->interrupt();
  queue_.close_and_clear();
}

}  // namespace voxwatch
