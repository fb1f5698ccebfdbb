#include "core/remote/view_sender.h"

#include "core/remote/step_message.h"

namespace voxwatch::remote {
namespace {

constexpr auto kRepeat = std::chrono::seconds(1);

}  // namespace

ViewSender::ViewSender(Session& session, std::uint64_t run, std::size_t cameras)
    : run_(run),
      steps_(session.outbox(key_of(kShowKey, kStepsSubject), Urgency::kMotionAndTracks)),
      pictures_(session.outbox(key_of(kShowKey, kPicturesSubject), Urgency::kPictures)),
      cameras_(cameras) {}

void ViewSender::send_step(const Snapshot& snapshot, Clock::time_point now) {
  if (snapshot.step == step_ && now - step_time_ < kRepeat) return;
  step_ = snapshot.step;
  step_time_ = now;
  steps_->send(pack_step(snapshot, run_));
}

void ViewSender::send_pictures(const Snapshot& snapshot, Clock::time_point now) {
  for (int i = 0; i < std::ssize(cameras_); ++i) {
    const CameraStatus& status = snapshot.cameras[i];
    const auto send = [&](PictureRole role, const std::shared_ptr<const Preview>& pixels) {
      Sent& sent = cameras_[i].sent[static_cast<std::size_t>(role)];
      if (!pixels || pixels->pixels.empty() || (sent.pixels.lock() == pixels && now - sent.time < kRepeat))
        return;
      sent = {pixels, now};
      pictures_->send(pack_picture({i, role, status.close_ups.track_id, pixels}, run_, cameras_[i].encoder));
    };
    send(PictureRole::kPreview, status.preview);
    send(PictureRole::kRegion, status.close_ups.region);
    send(PictureRole::kTrack, status.close_ups.track);
  }
}

}  // namespace voxwatch::remote
