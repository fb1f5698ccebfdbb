// Sorts the cameras' packets into steps. A step is whole once no camera can add to it, which is known from
// the frames that the readers announce: so it never waits for the next frame to be played or processed. Live,
// a step also closes at a deadline on a camera whose frame has not reached its reader. Each camera's threads
// may call it for that camera; one thread takes the steps.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <limits>
#include <mutex>
#include <optional>
#include <vector>

#include "core/capture/recent_median.h"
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
  std::vector<Drops> drops;  // since the start
  // Where this step or an earlier one has its last frame: for good or, live, until it is back.
  std::vector<std::optional<CameraState>> endings;
};

// A camera is awaited until its own steady delay and the grace have passed since the step's time. One that
// misses a deadline is not awaited again until it is heard of.
struct Deadlines {
  // A camera whose frames steadily take longer than this is not awaited.
  static constexpr double kMostDelayS = 2;

  std::function<double()> now_s;  // site time
  double steps_per_s = 0;
  double grace_s = 0;
  std::int64_t first_step = 0;
  std::int64_t last_step = std::numeric_limits<std::int64_t>::max();
  // Time goes on though no frame comes. Among files, a step closes only for the sake of another file.
  bool real_time = false;
};

// A frame of a live run, as its reader gets it.
struct Offer {
  std::int64_t step = 0;
  std::int64_t next_step = 0;  // the earliest that the camera's next frame is expected in
  double delay_s = 0;          // since its site time
};

class Collator {
 public:
  // A camera may be `lead` packets ahead of the step that is wanted.
  Collator(int cameras, int lead) : cameras_(cameras), lead_(lead) {}

  // Makes the run a live one. Comes before all else.
  void close_steps_at(Deadlines deadlines);

  // A camera announces its frames in order, each before it is delivered or dropped. Returns the frame's
  // ticket.
  std::uint64_t announce(int camera, std::int64_t step);
  // Live, in place of announce(). Nothing where the frame is too late, which is counted.
  std::optional<std::uint64_t> offer(int camera, const Offer& frame);
  bool is_closed(std::int64_t step);
  // Counts a frame that was never announced.
  void count_late(int camera);
  // What a live source tells of itself. A camera in trouble is not awaited, and shows that state.
  void report(int camera, std::optional<CameraState> trouble, std::int64_t frames_lost);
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
  // frame. Live, it skips only steps that are long past, as after a pause. Nothing once all frames have been
  // taken, or after stop().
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
    // Live:
    std::int64_t next_step = std::numeric_limits<std::int64_t>::min();
    RecentMedian delay_s;
    std::int64_t lost_by_source = 0;
    std::optional<std::int64_t> absent_since;  // the step whose deadline it missed
    std::optional<CameraState> trouble;

    bool has_all_of(std::int64_t step) const;
    bool has_delivered(std::int64_t step) const;
  };

  bool has_room(const Lane& lane, const std::deque<Slot>::const_iterator& slot) const;
  std::optional<CollatedStep> take_live(std::unique_lock<std::mutex>& lock, bool skip_empty);
  std::int64_t next_live_step(bool skip_empty) const;
  std::optional<double> await_frames(double since_s, double now_s);
  std::optional<CameraState> ending_of(const Lane& lane, bool has_frame) const;
  CollatedStep collect();

  std::vector<Lane> cameras_;
  int lead_;
  std::mutex mutex_;
  std::condition_variable progress_, room_;
  std::optional<std::int64_t> wanted_;
  std::optional<Deadlines> deadlines_;
  std::int64_t first_open_ = std::numeric_limits<std::int64_t>::min();
  bool stopped_ = false;
};

}  // namespace voxwatch
