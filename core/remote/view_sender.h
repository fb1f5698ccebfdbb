// Sends consoles what they show: the newest step, and less often its pictures. What stays the same is
// repeated each second, for a console that has just come or has missed it. Each half is for one thread.
#pragma once

#include <array>

#include "core/remote/picture_message.h"

namespace voxwatch::remote {

class ViewSender {
 public:
  ViewSender(Session& session, std::uint64_t run, std::size_t cameras);

  void send_step(const Snapshot& snapshot, Clock::time_point now);
  void send_pictures(const Snapshot& snapshot, Clock::time_point now);

 private:
  struct Sent {
    std::weak_ptr<const Preview> pixels;
    Clock::time_point time;
  };
  struct CameraPictures {
    PreviewEncoder encoder;
    std::array<Sent, 3> sent;  // by role
  };

  std::uint64_t run_;
  std::unique_ptr<Outbox> steps_;
  std::int64_t step_ = -1;
  Clock::time_point step_time_;
  std::unique_ptr<Outbox> pictures_;
  std::vector<CameraPictures> cameras_;
};

}  // namespace voxwatch::remote
