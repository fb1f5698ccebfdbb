// One camera's way from its source to a queue of frames, each announced to the collator. read() runs on a
// thread of its own and another takes the frames; any thread may call stop().
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "core/capture/frame_source.h"
#include "core/engine/bounded_queue.h"
#include "core/engine/feed_context.h"

namespace voxwatch {

// Whoever takes it must deliver or drop its ticket.
struct QueuedFrame {
  Frame frame;
  std::uint64_t ticket = 0;
  WallClock::time_point arrived;
  double time_s = 0;  // site time
};

class CameraReader {
 public:
  CameraReader(int index, const SiteCamera& camera, std::unique_ptr<FrameSource> source,
               const HostAllocator& allocate, const FeedContext& context);

  const SourceInfo& info() const { return source_->info(); }

  // A fault of the source ends this camera alone, with an event.
  void read();
  // Waits for a frame. Nothing at the end.
  std::optional<QueuedFrame> take() { return queue_.pop(); }
  // Live, a priority camera waits for room in a full queue. Its frames wait at their source, at no cost in
  // pictures. Any thread.
  void set_priority(bool priority) { priority_ = priority; }
  void stop();

 private:
  void read_frames();
  bool read_offline(Frame frame, double time_s);
  bool read_paced(Frame frame, double time_s);
  void read_from_camera(Frame frame, double time_s);
  bool is_catching_up(double time_s, double delay_s);
  bool awaits_camera();
  void report_link();
  void tap(const Frame& frame) const;
  void queue_live(QueuedFrame queued, double delay_s);
  std::int64_t step_of(double time_s) const;
  void pass_on_notices();

  int index_;
  const SiteCamera& camera_;
  FeedContext context_;
  std::unique_ptr<FrameSource> source_;
  std::optional<PicturePool> pool_;
  BoundedQueue<QueuedFrame> queue_;
  std::atomic<bool> priority_ = false;
  std::optional<double> held_at_delay_s_;  // from when its queue fills until it has been empty

  // A file that has fallen behind its steps: its first late frame, and how many since have not gained on it.
  struct Lapse {
    double time_s = 0, delay_s = 0;
    int frames = 0;
  };
  std::optional<Lapse> lapse_;
  // Of a camera:
  std::optional<double> last_time_s_;
  RecentMedian period_s_, delay_s_;
  bool told_of_delay_ = false;
};

}  // namespace voxwatch
