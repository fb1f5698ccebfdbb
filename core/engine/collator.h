// Sorts the cameras' packets into steps. A step is whole once no camera can add to it, which is known from
// the frames that the readers announce: so it never waits for the next frame to be played or processed. Each
// camera's threads may call it for that camera; one thread takes the steps.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <limits>
#include <mutex>
#include <optional>
#include <vector>

#include "core/engine/play_clock.h"
#include "core/engine/snapshot.h"

namespace voxwatch {

// A frame that has been through its motion stage.
struct Arrival {
  std::shared_ptr<const MotionPacket> packet;
  std::shared_ptr<const Preview> preview;
  WallClock::time_point arrived;  // of the frame
  double motion_ms = 0;
  CloseUps close_ups;
};

struct CollatedStep {
  std::int64_t number = 0;
  std::vector<Arrival> arrivals;  // by camera, then by time
  // For each camera:
  std::vector<Drops> drops;                         // since the start
  std::vector<std::optional<CameraState>> endings;  // where this step or an earlier one has its last frame
};

class Collator {
 public:
  // A camera may be `lead` packets ahead of the step that is wanted.
  Collator(int cameras, int lead) : cameras_(cameras), lead_(lead) {}

  // A camera announces its frames in order, each before it is delivered or dropped. Returns the frame's
  // ticket.
  std::uint64_t announce(int camera, std::int64_t step);
  // Waits until that step and all before it have been taken and worked through.
  void await(std::int64_t step);
  // Waits while the camera is too far ahead.
  void deliver(int camera, std::uint64_t ticket, Arrival arrival);
  // `cause` is the count that it adds to, such as &Drops::shed.
  void drop(int camera, std::uint64_t ticket, std::int64_t Drops::* cause);
  // Nothing more will be announced.
  void end(int camera, CameraState ending);
  void stop();

  // Waits for the step after the last one taken; with `skip_empty`, or at first, for the next that has a
  // frame. Nothing once all frames have been taken, or after stop().
  std::optional<CollatedStep> take(bool skip_empty);

 private:
  struct Slot {
    std::uint64_t ticket = 0;
    std::int64_t step = 0;
    std::optional<Arrival> arrival;
  };
  struct Lane {
    std::deque<Slot> slots;
    std::uint64_t tickets = 0;
    Drops drops;
    std::optional<CameraState> ending;

    bool has_all_of(std::int64_t step) const;
  };

  CollatedStep collect();

  std::vector<Lane> cameras_;
  int lead_;
  std::mutex mutex_;
  std::condition_variable progress_, room_;
  std::optional<std::int64_t> wanted_;
  bool stopped_ = false;
};

}  // namespace voxwatch
