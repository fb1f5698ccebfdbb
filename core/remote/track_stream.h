// Every step's tracks and nothing else, for listeners that only take: from the engine's endpoint, or from a
// multicast group. Nothing is sent twice, so a listener counts what it has missed. Any thread.
#pragma once

#include <functional>
#include <mutex>
#include <thread>

#include "core/remote/protocol.h"

namespace voxwatch::remote {

class TrackSender {
 public:
  TrackSender(std::vector<std::shared_ptr<Session>> sessions, std::uint64_t run);
  // Says that the run has ended.
  ~TrackSender();
  TrackSender(const TrackSender&) = delete;
  TrackSender& operator=(const TrackSender&) = delete;

  // Never waits for the network.
  void send(const Snapshot& snapshot);
  // Whether the engine has ended is asked from then on, until this is destroyed.
  void follow(std::function<bool()> has_ended);

 private:
  void send_state(bool ended);

  std::vector<std::shared_ptr<Session>> sessions_;
  std::uint64_t run_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Outbox>> outboxes_;
  std::int64_t steps_ = 0;
  std::jthread ticker_;
};

enum class Reception : std::uint8_t {
  kAwaited,
  kHeard,
  kSilent,
  kEnded,
  kSuperseded  // its run is silent, and another speaks
};

// It keeps to the first run that it hears.
class TrackReceiver {
 public:
  explicit TrackReceiver(std::shared_ptr<Session> session);

  struct Yield {
    Reception reception = Reception::kAwaited;
    std::vector<FusionResult> steps;  // since the last call; all that there will be, once the run has ended
    std::int64_t missed = 0;          // steps, since the first message
  };
  Yield take();
  std::int64_t refused() const { return session_->refused(); }

 private:
  void hear(Tracks tracks);

  std::shared_ptr<Session> session_;
  std::mutex mutex_;
  std::uint64_t run_ = 0;
  Clock::time_point heard_;
  std::int64_t steps_ = 0;
  std::size_t waiting_tracks_ = 0;
  Yield yield_;
  std::unique_ptr<Subscription> subscription_;
};

}  // namespace voxwatch::remote
