// The engine's end of one camera of a grabber. It outlives the grabber's connections, and has a thread that
// keeps the present one moving. Any thread.
#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/raw/channel.h"
#include "core/site/site.h"

namespace voxwatch::raw {

class Inlet {
 public:
  struct Standing {
    bool connected = false;
    std::string transport;
    std::optional<double> delay_ms, clock_offset_s;  // nothing until a grabber has answered
    double bytes_per_s = 0, frames_per_s = 0, lost_per_s = 0;
    std::int64_t refused = 0;
  };

  Inlet(SiteCamera camera, bool ptp);

  const SiteCamera& camera() const { return camera_; }
  bool live() const { return live_; }

  // Takes the channel, or says why not.
  std::optional<Refusal> admit(const Hello& hello, std::unique_ptr<Channel>& channel);
  // Throws InputError where the grabber's file is not the site's.
  bool has_met() const;
  // From now on a grabber must fit this. For one that has not been met, it is what the site says, at 8 bits.
  SourceInfo settle();

  // Nothing where no frame has come for a moment, or ended(). A camera's frame is dated by this machine's
  // steady clock. Throws the fault that ended a file.
  std::optional<Frame> take(PicturePool& pool);
  bool ended() const;
  // While it is idle, frames are left at the grabber.
  void set_idle(bool idle) { idle_ = idle; }

  Link link() const;
  Standing standing() const;
  void tell(std::string notice);
  std::vector<std::string> take_notices();

  // Returns at once. Where a frame has been asked for, the grabber is told that the run is over.
  void close();
  void join();

 private:
  // The thread's own.
  struct Connection {
    std::unique_ptr<Channel> channel;
    ClockOffset clock;
    std::optional<ClockReading> asked;
    Clock::time_point next_ping;
    std::optional<double> fetching_time_s;
    std::int64_t frames_lost = 0;
    bool answered = false;
  };

  void run(const std::stop_token& stop);
  void adopt_newcomer();
  void serve(Connection& connection);
  void hear(Connection& connection, Message message);
  void hear_pong(Connection& connection, const Pong& pong);
  void ping(Connection& connection);
  void fetch(Connection& connection);
  void land(Connection& connection);
  void lose(const std::string& why);
  void measure();
  void say_goodbye();
  // These three are called under the mutex.
  std::string misfit_of(const Hello& hello) const;
  bool has_ended() const;
  void add_notice(std::string notice);

  const SiteCamera camera_;
  const std::string title_;
  const bool live_, ptp_;
  std::atomic<bool> idle_ = false, begun_ = false;
  Bell bell_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::optional<Hello> met_;
  std::string misfit_;
  std::unique_ptr<Channel> newcomer_;
  Clock::time_point heard_;
  std::optional<PicturePool> pool_;
  Picture empty_;  // the next frame's
  std::optional<Frame> landed_;
  std::int64_t frames_ = 0;
  std::optional<double> last_time_s_;
  std::optional<End> end_;
  bool closed_ = false;
  bool missed_ = false;  // the user has been told that the grabber is away
  Link link_;
  Standing standing_;
  std::vector<std::string> notices_;
  Clock::time_point measured_ = Clock::now();
  std::int64_t frames_measured_ = 0, lost_measured_ = 0;

  std::optional<Connection> connection_;
  std::jthread thread_;
};

}  // namespace voxwatch::raw
