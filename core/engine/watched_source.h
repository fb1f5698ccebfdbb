// A source that tells how long its reader has been waiting. Where all sources hang no step may come,
// so snapshots alone cannot say which camera is to blame. One thread reads; any thread may call the rest.
#pragma once

#include <atomic>
#include <memory>
#include <utility>

#include "core/capture/frame_source.h"
#include "core/engine/play_clock.h"

namespace voxwatch {

class WatchedSource final : public FrameSource {
 public:
  explicit WatchedSource(std::unique_ptr<FrameSource> source) : source_(std::move(source)) {}

  const SourceInfo& info() const override { return source_->info(); }
  std::optional<Frame> next(PicturePool* pool) override;
  Link link() const override { return source_->link(); }

  // interrupt() does not reach the source within.
  void interrupt_inner() { source_->interrupt(); }
  // Since it first asked for the frame that it has not been given yet; else 0.
  double waiting_s(WallClock::time_point now) const;

 private:
  static constexpr WallClock::time_point kNotWaiting = WallClock::time_point::max();

  void pass_on_notices();

  std::unique_ptr<FrameSource> source_;
  std::atomic<WallClock::time_point> waiting_since_ = kNotWaiting;
};

}  // namespace voxwatch
