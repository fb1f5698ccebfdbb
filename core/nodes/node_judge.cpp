#include "core/nodes/node_judge.h"

#include <cmath>
#include <format>

#include "core/files/words.h"

namespace voxwatch {

FrameMotion NodeJudge::judge(const Frame& frame, const Charter& charter, const Duty& duty,
                             const Order& order) {
  // The engine fits the camera to the first copy that a node opens, and would read another's pixels wrongly.
  if (format_ && format_->size != duty.size) {
    throw InputError(std::format("its pictures of camera {} are {} x {}, but the run began with {} x {}",
                                 in_quotes(duty.name), format_->size.width, format_->size.height,
                                 duty.size.width, duty.size.height));
  }
  const WallClock::time_point began = WallClock::now();
  const bool wanted = charter.terms.previews_wanted || order.crops.region || order.crops.track;
  const bool pictures =
      format_ && wanted && pictures_are_due(frame.source_time_s, charter.settings.network.preview_rate_hz);
  Preview preview;
  Preview* const filled = pictures && charter.terms.previews_wanted ? &preview : nullptr;
  FrameMotion motion{.process = context_.process, .run = charter.terms.run};
  motion.packet = std::make_shared<const MotionPacket>(find_motion(frame, charter, duty, order, filled));
  motion.motion_ms = milliseconds_between(began, WallClock::now());
  if (pictures) send_pictures(frame, order, duty.camera, filled);
  return motion;
}

MotionPacket NodeJudge::find_motion(const Frame& frame, const Charter& charter, const Duty& duty,
                                    const Order& order, Preview* preview) {
  constexpr double kAgedS = 2;
  Workers& workers = context_.workers;
  const double gap_s = frame.source_time_s - judged_s_.value_or(frame.source_time_s);
  judged_s_ = frame.source_time_s;
  if (stage_ && charter.terms.live && gap_s > kAgedS) stage_->relearn();
  while (true) {
    try {
      if (!stage_) {
        worker_ = workers.refuge();
        stage_.emplace(make_motion_stage(workers.backend(worker_), charter.settings.motion, duty.camera,
                                         {duty.name, format_, duty.masks}, charter.terms.preview_side_px));
      }
      stage_->retune(charter.settings.motion, duty.masks);
      if (!format_) return stage_->process(frame.points, frame.source_time_s);
      if (frame.picture.on_device && worker_ != 0)
        throw InputError("its GPU decodes it, but cannot judge it");
      const WorkGate::Pass pass = workers.gate(worker_).enter({}, WorkGate::cores_for(*format_));
      stage_->guide(order.guidance);
      return stage_->process(frame.picture.view(), frame.source_time_s, preview);
    } catch (const InputError&) {
      throw;
    } catch (const std::runtime_error& error) {
      if (!(stage_ ? workers.fail(worker_, error.what()) : workers.fill(worker_, error.what()))) throw;
      stage_.reset();
    }
  }
}

bool NodeJudge::pictures_are_due(double time_s, double rate_hz) {
  if (pictured_s_ && std::floor(time_s * rate_hz) == std::floor(*pictured_s_ * rate_hz)) return false;
  pictured_s_ = time_s;
  return true;
}

void NodeJudge::send_pictures(const Frame& frame, const Order& order, int camera, const Preview* preview) {
  FramePictures pictures{.camera = camera, .track_id = order.crops.track_id};
  if (preview != nullptr && !preview->pixels.empty()) pictures.preview = encoder_.encode(*preview);
  const CloseUps cut = close_ups(order.crops, frame.picture.view());
  if (cut.region) pictures.region = *cut.region;
  if (cut.track) pictures.track = *cut.track;
  context_.pictures.send(encode(pictures));
}

}  // namespace voxwatch
