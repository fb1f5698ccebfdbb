// One camera at a node, for one run: a thread reads it, and another judges and sends. Any thread.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/capture/frame_source.h"
#include "core/engine/bounded_queue.h"
#include "core/nodes/node_context.h"

namespace voxwatch {

class NodeJudge;

class NodeCamera {
 public:
  // `camera` is from the node's own site file, and null where that lacks it. Returns at once.
  NodeCamera(const NodeContext& context, const SiteCamera* camera, int index,
             std::shared_ptr<const Charter> charter);
  ~NodeCamera();
  NodeCamera(const NodeCamera&) = delete;
  NodeCamera& operator=(const NodeCamera&) = delete;

  // It must still hold this camera's duty.
  void follow(std::shared_ptr<const Charter> charter);
  void take(Order order);
  DutyNews news() const;
  // The destructor waits for the threads.
  void stop();

 private:
  struct ReadFrame {
    Frame frame;
    std::int64_t number = 0;
  };

  std::shared_ptr<const Charter> charter() const;
  void open();
  void read();
  bool date(Frame& frame);
  void judge_offline(NodeJudge& judge);
  void judge_live(NodeJudge& judge);
  void guarded(const std::function<void()>& work);
  void conclude();

  NodeContext context_;
  const SiteCamera* camera_;
  int index_;
  std::optional<PicturePool> pool_;
  BoundedQueue<ReadFrame> queue_;
  // The reader's, of a file's last frame:
  bool caught_up_ = false;
  double early_s_ = -kMaxTimeS;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::shared_ptr<const Charter> charter_;
  std::unique_ptr<FrameSource> source_;
  DutyNews news_;
  std::optional<DutyNews> fault_;  // told once the frames before it have been sent
  std::optional<Order> order_;
  std::optional<Message> answer_;  // offline, to the last order
  std::int64_t answered_ = -1;
  bool stopped_ = false;
  std::jthread reader_;
};

}  // namespace voxwatch
