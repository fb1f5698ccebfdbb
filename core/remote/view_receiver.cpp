#include "core/remote/view_receiver.h"

#include <algorithm>

namespace voxwatch::remote {
namespace {

bool is_wanted(const Picture& picture, const Inspection& wanted) {
  if (picture.role == PictureRole::kTrack) return picture.track == wanted.track;
  return picture.role == PictureRole::kPreview || (wanted.crop && wanted.crop->camera == picture.camera);
}

bool answers(const Preview& crop, const PixelBox& box) {
  return crop.left == std::max(box.left, 0) && crop.top == std::max(box.top, 0);
}

}  // namespace

void ViewReceiver::take(Snapshot step, Clock::time_point now) {
  step_ = std::move(step);
  step_time_ = now;
  whole_.reset();
}

void ViewReceiver::take(Picture picture, const Inspection& wanted, Clock::time_point now) {
  if (!is_wanted(picture, wanted)) return;
  if (picture.role == PictureRole::kRegion && !answers(*picture.pixels, wanted.crop->box)) return;
  if (picture.camera >= std::ssize(pictures_)) pictures_.resize(picture.camera + 1);
  Kept& kept = pictures_[picture.camera][static_cast<std::size_t>(picture.role)];
  kept = {std::move(picture), now};
  pictures_changed_ = true;
}

template <class Test>
void ViewReceiver::drop_if(Test test) {
  for (auto& of_camera : pictures_) {
    for (Kept& kept : of_camera) {
      if (!kept.picture.pixels || !test(kept)) continue;
      kept = {};
      pictures_changed_ = true;
    }
  }
}

void ViewReceiver::drop_pictures_before(Clock::time_point time) {
  drop_if([&](const Kept& kept) { return kept.time < time; });
}

void ViewReceiver::drop_unwanted(const Inspection& wanted) {
  drop_if([&](const Kept& kept) { return !is_wanted(kept.picture, wanted); });
}

void ViewReceiver::go_blind(CameraState state) {
  if (!step_) return;
  for (CameraStatus& camera : step_->cameras) camera.state = state;
  whole_.reset();
}

// While steps flow, a picture waits for the next one, so that no step is shown twice.
std::shared_ptr<const Snapshot> ViewReceiver::newest(Clock::time_point now) {
  if (!step_ || (whole_ && !(pictures_changed_ && now - step_time_ > kBeatInterval))) return whole_;
  auto whole = std::make_shared<Snapshot>(*step_);
  for (std::size_t i = 0; i < pictures_.size(); ++i) {
    const auto& [preview, region, track] = pictures_[i];
    whole->cameras[i].preview = preview.picture.pixels;
    whole->cameras[i].close_ups = {region.picture.pixels, track.picture.pixels, track.picture.track};
  }
  pictures_changed_ = false;
  whole_ = std::move(whole);
  return whole_;
}

}  // namespace voxwatch::remote
