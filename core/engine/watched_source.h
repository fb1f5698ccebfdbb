// A source that tells how long its reader has been waiting. A source that hangs holds up every step, so
// snapshots alone cannot say which camera is to blame. One thread reads; any thread may call the rest.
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

  // interrupt() does not reach the source within.
  void interrupt_inner() { source_->interrupt(); }
  // 0 unless the reader is in next().
  double waiting_s(WallClock::time_point now) const;

 private:
  static constexpr WallClock::time_point kNotWaiting = WallClock::time_point::max();

  void end_waiting();

  std::unique_ptr<FrameSource> source_;
  std::atomic<WallClock::time_point> waiting_since_ = kNotWaiting;
};

}  // namespace voxwatch
