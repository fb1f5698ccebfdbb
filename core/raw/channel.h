// One camera's connection, through UCX. Pixels go by rendezvous: the sender offers them, and they move only
// when the receiver names a picture, straight into it. Each channel has a worker of its own, so cameras are
// copied side by side, and one that is dropped leaves nothing behind. One thread at a time.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <stdexcept>

#include "core/raw/messages.h"
#include "core/raw/ucx_worker.h"

namespace voxwatch::raw {

// A peer that says nothing for so long is taken to be gone.
inline constexpr milliseconds kMostSilence{2000};

// The connection has failed, or never stood.
class Broken : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Channel {
 public:
  struct Offer {
    FrameHeader header;
    std::size_t bytes = 0;
  };

  // Both return before the connection stands. They throw std::runtime_error, as do all that send or fetch.
  Channel(const std::shared_ptr<Context>& context, const Route& to);
  Channel(const std::shared_ptr<Context>& context, ucp_conn_request_h caller);
  ~Channel();
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;

  // Moves what can be moved, or else sleeps. Throws Broken once the connection has failed and its
  // last message has been taken.
  void turn(milliseconds most, const Bell& bell);

  void send(const Message& message) { send_bytes(encode(message)); }
  void send_bytes(const std::string& bytes);
  std::optional<Message> receive();

  // One picture moves at a time, and is held until it has. A buffer of a pool is registered only once.
  void send_frame(const FrameHeader& header, Picture picture, const PicturePool* pool);
  const std::optional<Offer>& offer() const { return offer_; }
  void fetch(Picture picture, const PicturePool* pool);
  void decline();
  bool moving() const { return request_ != nullptr; }

  Clock::duration silence() const { return Clock::now() - heard_; }
  // Messages that were dropped since the last call.
  int take_refused() { return std::exchange(refused_, 0); }
  // The best of those that UCX has set up, as "shared memory (cma)", "rdma (mlx5_0:1)" or "tcp (eth0)".
  std::string transport() const;

 private:
  // The pools outlive their registrations, and these the worker.
  struct Registered {
    ~Registered();
    std::shared_ptr<Context> context;
    std::map<const std::byte*, std::pair<ucp_mem_h, PicturePool>> buffers;
  };

  void open(ucp_ep_params_t parameters);
  ucs_status_t take(std::string_view header, void* data, std::size_t bytes, bool rendezvous);
  ucp_request_param_t parameters_for(const Picture& picture, const PicturePool* pool);
  void begin_move(ucs_status_ptr_t request, Picture picture);
  bool end_move();

  Registered registered_;
  Picture moving_;
  std::string frame_header_;
  std::deque<Message> inbox_;
  std::optional<Offer> offer_;
  void* offered_ = nullptr;  // UCX's note of the offer
  void* request_ = nullptr;
  ucs_status_t failure_ = UCS_OK;
  Clock::time_point heard_ = Clock::now();
  int refused_ = 0;
  ucp_ep_h endpoint_ = nullptr;
  Worker worker_;  // last, as its callbacks and transfers reach all the rest
};

// Where grabbers call. One thread at a time.
class Doorway {
 public:
  // Throws InputError where the port cannot be had.
  explicit Doorway(const NetworkSettings& settings);
  ~Doorway();
  Doorway(const Doorway&) = delete;
  Doorway& operator=(const Doorway&) = delete;

  // Those that have called, up to `room`; the rest are turned away.
  std::vector<std::unique_ptr<Channel>> take_callers(std::size_t room, milliseconds most, const Bell& bell);

 private:
  Route route_;
  std::shared_ptr<Context> context_;
  std::vector<ucp_conn_request_h> callers_;
  Worker worker_;
  ucp_listener_h listener_ = nullptr;
};

}  // namespace voxwatch::raw
