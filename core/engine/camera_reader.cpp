#include "core/engine/camera_reader.h"

#include <algorithm>
#include <format>

#include "core/engine/run_tap.h"
#include "core/files/words.h"
#include "core/profiling/stage.h"
#include "core/tracking/step.h"

namespace voxwatch {
namespace {

// A camera's receiver holds half a second. A priority camera that is further behind will not catch up.
constexpr double kMostHeldS = 0.4;

}  // namespace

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
  const bool from_camera = info().live;
  while (!from_camera || context_.clock.wait_while_paused()) {
    std::optional<Frame> frame = [&] {
      const StageSpan span(Stage::kRead);
      return source_->next(pool_ ? &*pool_ : nullptr);
    }();
    pass_on_notices();
    if (from_camera) report_link();
    if (!frame) {
      if (from_camera && awaits_camera()) continue;
      return;
    }
    // The clock may be corrected while it runs.
    const double time_s =
        context_.controls.state()->site->cameras[index_].clock.frame_time_s(frame->source_time_s);
    if (time_s >= context_.end_time_s) return;
    if (from_camera) {
      read_from_camera(std::move(*frame), time_s);
    } else if (!(context_.live ? read_paced(std::move(*frame), time_s)
                               : read_offline(std::move(*frame), time_s))) {
      return;
    }
  }
}

// This and read_paced() are false once the run has stopped.
bool CameraReader::read_offline(Frame frame, double time_s) {
  const std::uint64_t ticket = context_.collator.announce(index_, step_of(time_s));
  const auto due = context_.clock.wait_until(time_s);
  if (!due) return false;
  tap(frame);
  queue_.push({std::move(frame), ticket, *due, time_s});
  return true;
}

bool CameraReader::read_paced(Frame frame, double time_s) {
  const std::int64_t step = step_of(time_s);
  const double delay_s = context_.clock.now_s() - time_s;
  std::optional<std::uint64_t> ticket;
  if (!context_.collator.is_closed(step)) {
    lapse_.reset();
  } else if (!lapse_) {
    lapse_ = Lapse{time_s, delay_s};
  }
  if (lapse_ && is_catching_up(time_s, delay_s)) {
    context_.collator.count_late(index_);
  } else {
    if (context_.clock.allow_for(time_s + (held_at_delay_s_ ? kMostHeldS : 0))) {
      context_.events.add(EventKind::kNotice,
                          "this machine cannot read the sources at their own pace, so they play slower");
    }
    ticket = context_.collator.offer(index_, {step, step, delay_s});
  }
  const auto due = context_.clock.wait_until(time_s);
  if (!due) return false;
  tap(frame);
  if (ticket) queue_live({std::move(frame), *ticket, *due, time_s}, delay_s);
  return true;
}

// A file that hung for a while hurries after the others. One that cannot be read quickly enough slows them.
bool CameraReader::is_catching_up(double time_s, double delay_s) {
  constexpr int kFramesOfTrial = 3;
  constexpr double kLeastGain = 0.25;  // seconds for each second of footage
  if (lapse_->frames >= kFramesOfTrial) return false;
  if (delay_s >= lapse_->delay_s - kLeastGain * (time_s - lapse_->time_s)) ++lapse_->frames;
  return true;
}

void CameraReader::read_from_camera(Frame frame, double time_s) {
  if (last_time_s_) period_s_.add(time_s - *last_time_s_);
  last_time_s_ = time_s;
  const double delay_s = context_.clock.now_s() - time_s;
  delay_s_.add(delay_s);
  const std::int64_t next_step = step_of(time_s + std::clamp(period_s_.value_or(0), 0.0, 1.0));
  const auto ticket = context_.collator.offer(index_, {step_of(time_s), next_step, delay_s});
  tap(frame);
  if (ticket) {
    queue_live({std::move(frame), *ticket, WallClock::now(), time_s}, delay_s);
  } else if (delay_s_.value_or(0) > Deadlines::kMostDelayS && !std::exchange(told_of_delay_, true)) {
    context_.events.add(EventKind::kNotice,
                        std::format("camera {} is left out while its frames come over {:g} s late",
                                    in_quotes(camera_.name), Deadlines::kMostDelayS));
  }
}

bool CameraReader::awaits_camera() {
  return !source_->link().ended &&
         context_.clock.now_s() <
             context_.end_time_s + std::min(delay_s_.value_or(0), Deadlines::kMostDelayS);
}

void CameraReader::report_link() {
  const Link link = source_->link();
  const CameraState state = link.unfit ? CameraState::kFaulted : CameraState::kLost;
  context_.collator.report(index_, link.trouble.empty() ? std::nullopt : std::optional(state),
                           link.frames_lost);
}

void CameraReader::tap(const Frame& frame) const {
  if (const auto tap = context_.controls.state()->tap) tap->take_frame(index_, frame);
}

void CameraReader::queue_live(QueuedFrame queued, double delay_s) {
  if (!priority_ || queue_.empty()) {
    held_at_delay_s_.reset();
  } else if (!held_at_delay_s_ && queue_.full()) {
    held_at_delay_s_ = std::max(delay_s, 0.0);
  }
  if (held_at_delay_s_ && delay_s < *held_at_delay_s_ + kMostHeldS) {
    queue_.push(std::move(queued));
  } else if (const auto dropped = queue_.push_dropping(std::move(queued))) {
    context_.collator.drop(index_, dropped->ticket, &Drops::queue);
  }
}

std::int64_t CameraReader::step_of(double time_s) const {
  return step_for(time_s, context_.settings.system.target_fps);
}

void CameraReader::stop() {
  source_->interrupt();
  queue_.close_and_clear();
}

}  // namespace voxwatch
