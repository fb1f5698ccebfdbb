#include "app/library/frame_inlet.h"

#include <algorithm>
#include <format>

#include "app/library/pixel_copy.h"
#include "core/capture/live_source.h"
#include "core/files/words.h"

namespace voxwatch::library {
namespace {

constexpr std::chrono::milliseconds kMoment{20};
constexpr std::chrono::seconds kPatience{5};
constexpr std::size_t kMostSpareBytes = std::size_t{1} << 30;
constexpr std::size_t kMostLiveWaiting = 4;

}  // namespace

// The engine knows a camera by its being a LiveSource.
template <class Base>
class FrameInlet::Source final : public Base {
 public:
  Source(FrameInlet& inlet, int camera)
      : inlet_(inlet),
        camera_(camera),
        info_{.kind = SourceKind::kImages, .format = inlet.lanes_[camera].format, .live = inlet.live_} {}

  const SourceInfo& info() const override { return info_; }
  std::optional<Frame> next(PicturePool* pool) override { return inlet_.take(camera_, *pool, *this); }
  Link link() const override { return inlet_.link(camera_); }

 private:
  FrameInlet& inlet_;
  int camera_;
  SourceInfo info_;
};

FrameInlet::FrameInlet(const Site& site, int bits, bool live) : live_(live), lanes_(site.cameras.size()) {
  for (std::size_t i = 0; i < lanes_.size(); ++i) {
    lanes_[i].title = "camera " + in_quotes(site.cameras[i].name);
    lanes_[i].format = {site.cameras[i].size.value(), bits};
  }
}

std::vector<std::unique_ptr<FrameSource>> FrameInlet::make_sources() {
  std::vector<std::unique_ptr<FrameSource>> sources;
  for (int camera = 0; camera < std::ssize(lanes_); ++camera) {
    if (live_) {
      sources.push_back(std::make_unique<Source<LiveSource>>(*this, camera));
    } else {
      sources.push_back(std::make_unique<Source<FrameSource>>(*this, camera));
    }
  }
  return sources;
}

bool FrameInlet::push(int camera, const PictureView& picture, double time_s) {
  Lane& lane = lanes_[camera];
  Lock lock(mutex_);
  if (lane.ended) throw InputError({lane.title}, "it has been ended, so it takes no more frames");
  if (time_s <= lane.last_time_s) {
    throw InputError({lane.title}, std::format("the frame's time, {} s, is not after the last one's, {} s",
                                               time_s, lane.last_time_s));
  }
  if (!live_) wait_for_room(lock, lane);
  if (closed_) return false;

  Waiting frame{.time_s = time_s, .spare = !lane.vacant || !lane.queue.empty()};
  if (!frame.spare) {
    frame.picture = *std::exchange(lane.vacant, {});
    lane.lent = true;
  }
  lock.unlock();
  if (frame.spare) frame.picture = {lane.format, allocate_pageable(lane.format.bytes())};
  const bool fits = copy_pixels(picture, frame.picture);
  lock.lock();
  changed_.notify_all();
  if (!fits) {
    if (!frame.spare) lane.lent = false;
    throw InputError({lane.title}, std::format("a pixel has more than {} bits; where they are the high ones "
                                               "of their 16, give bits = 16",
                                               picture.format.bits));
  }
  if (live_ && lane.queue.size() >= kMostLiveWaiting) {
    lane.queue.erase(std::ranges::find(lane.queue, true, &Waiting::spare));
    spare_bytes_ -= lane.format.bytes();
    ++lane.dropped;
  }
  if (frame.spare) spare_bytes_ += lane.format.bytes();
  lane.last_time_s = time_s;
  lane.queue.push_back(std::move(frame));
  return true;
}

// A step needs every camera's next frame, which this very thread may be about to push. So while another
// camera's reader is hungry, and this one's takes nothing, frames go into spare pictures.
void FrameInlet::wait_for_room(Lock& lock, Lane& lane) {
  const auto began = std::chrono::steady_clock::now();
  const auto is_ready = [&] { return closed_ || lane.is_hungry(); };
  while (!is_ready()) {
    const auto hungry = std::ranges::find_if(lanes_, &Lane::is_hungry);
    if (lane.stuck && hungry != lanes_.end()) {
      if (spare_bytes_ + lane.format.bytes() <= kMostSpareBytes) return;
      if (std::chrono::steady_clock::now() - std::max(began, last_taken_) > kPatience) {
        throw InputError({lane.title},
                         std::format("it is too far ahead of {}; push the frames in the order of their "
                                     "times, or end a camera that has no more",
                                     hungry->title));
      }
    }
    const std::size_t waiting = lane.queue.size();
    if (!changed_.wait_for(lock, kMoment, is_ready) && lane.queue.size() == waiting) lane.stuck = true;
  }
}

void FrameInlet::end(int camera) {
  const std::scoped_lock lock(mutex_);
  lanes_[camera].ended = true;
  changed_.notify_all();
}

void FrameInlet::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  changed_.notify_all();
}

std::optional<Frame> FrameInlet::take(int camera, PicturePool& pool, const FrameSource& reader) {
  Lane& lane = lanes_[camera];
  Lock lock(mutex_);
  const auto is_ready = [&] { return !lane.queue.empty() || (lane.ended && !lane.lent); };
  while (true) {
    if (!lane.vacant && !lane.lent) {
      lock.unlock();
      Picture picture = pool.take();
      lock.lock();
      lane.vacant = std::move(picture);
      changed_.notify_all();
    }
    // Nothing tells of an interruption, so it is looked for now and then.
    if (reader.interrupted()) return std::nullopt;
    if (is_ready()) break;
    if (!changed_.wait_for(lock, kMoment, is_ready) && live_) return std::nullopt;
  }
  if (lane.queue.empty()) return std::nullopt;

  Waiting frame = std::move(lane.queue.front());
  lane.queue.pop_front();
  lane.stuck = false;
  last_taken_ = std::chrono::steady_clock::now();
  if (!frame.spare) {
    lane.lent = false;
    return Frame{frame.time_s, std::move(frame.picture)};
  }
  spare_bytes_ -= lane.format.bytes();
  Picture picture = *std::exchange(lane.vacant, {});
  lock.unlock();
  copy_pixels(frame.picture.view(), picture);
  return Frame{frame.time_s, std::move(picture)};
}

Link FrameInlet::link(int camera) const {
  const std::scoped_lock lock(mutex_);
  const Lane& lane = lanes_[camera];
  return {.frames_lost = lane.dropped, .ended = closed_ || (lane.ended && lane.queue.empty())};
}

}  // namespace voxwatch::library
