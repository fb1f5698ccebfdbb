// The engine's end of one camera that a node reads. The hub fills it; the camera's reader and motion threads
// take from it. Any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/engine/node_link.h"
#include "core/nodes/messages.h"

namespace voxwatch {

class CameraLine : public std::enable_shared_from_this<CameraLine> {
 public:
  // A `real` camera is no file: it never ends, and no fault of it is final.
  CameraLine(int index, bool live, bool real) : index_(index), live_(live), real_(real) {}

  // ---- For the hub. From now on orders go there.
  void hand_to(std::string node, std::uint64_t run, std::shared_ptr<Outbox> outbox);
  // Its node begins the duty afresh.
  void restart();
  void take(const DutyNews& news);
  // Throws DamagedData for a frame that cannot follow the last.
  void take(FrameMotion motion);
  void take(FramePictures pictures);
  void set_node_lost(bool lost);
  // An order that has stood for a while with no answer is given again.
  void repeat_order();
  void give_up(DutyState outcome, const std::string& why);

  DutyNews news() const;
  // It holds the line. A file must have been opened by its node.
  std::unique_ptr<FrameSource> make_source(const SiteCamera& camera);

  // ---- For that source
  std::optional<Frame> next(const FrameSource& source);
  Link link() const;
  std::optional<Arrival> judge(const FrameSource& source, std::optional<FrameMotion> motion, Order order);

 private:
  std::optional<Frame> next_live(const FrameSource& source, std::unique_lock<std::mutex>& lock);
  bool is_over() const { return !real_ && news_.state > DutyState::kOpen; }
  void throw_any_fault() const;
  Arrival arrival_of(const FrameMotion& motion, const CropOrders& crops);

  int index_;
  bool live_, real_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::string node_;
  std::uint64_t run_ = 0;
  std::shared_ptr<Outbox> outbox_;
  DutyNews news_;
  bool node_lost_ = false;
  std::optional<FramePictures> pictures_;  // not decoded yet

  // Offline:
  std::int64_t announced_ = 0;
  std::optional<double> next_time_s_;
  std::optional<Order> standing_;
  WallClock::time_point ordered_;
  std::optional<FrameMotion> answer_;
  bool has_last_ = false;

  // Live:
  std::deque<FrameMotion> waiting_;
  std::optional<std::int64_t> last_count_;  // of the node's frames, read or lost
  std::optional<double> last_time_s_, given_time_s_;
  std::int64_t frames_lost_ = 0;
  bool had_orders_ = false;

  // The motion thread's alone:
  std::shared_ptr<const Preview> preview_;
  CloseUps close_ups_;
};

}  // namespace voxwatch
