#include "core/network/session.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/files/input_error.h"
#include "core/network/batcher.h"
#include "core/network/inbox.h"
#include "core/network/zenoh_config.h"
#include "core/network/zenoh_peer.h"

namespace voxwatch {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kSilence(2000);

void pause_until(Clock::time_point end, const std::stop_token& stop) {
  std::mutex idle;
  std::unique_lock lock(idle);
  std::condition_variable_any().wait_until(lock, stop, end, [] { return false; });
}

class OpenInbox final : public Subscription {
 public:
  explicit OpenInbox(std::shared_ptr<Inbox> inbox) : inbox_(std::move(inbox)) {}
  ~OpenInbox() override { inbox_->close(); }

 private:
  std::shared_ptr<Inbox> inbox_;
};

// Zenoh's threads may hold it for a moment after the session has gone.
struct Hearing {
  std::atomic<Clock::time_point> last = Clock::now();
  std::atomic<bool> shared_memory = false;
};

class ZenohSession final : public Session {
 public:
  ZenohSession(NetworkSettings settings, std::vector<ZenohConfig> configs)
      : settings_(std::move(settings)),
        configs_(std::move(configs)),
        peer_(std::make_shared<ZenohPeer>(configs_.front().json)) {}

  // Zenoh reconnects a link itself. It neither turns to another protocol, nor repeats a subscription that
  // plain UDP lost.
  void fall_back_in_silence() {
    if (configs_.size() == 1 && configs_.front().protocol != "udp") return;
    watch_ = std::jthread([this](const std::stop_token& stop) {
      for (bool probed = false; !stop.stop_requested();) {
        const Clock::time_point heard = hearing_->last;
        pause_until(heard + kSilence, stop);
        if (stop.stop_requested()) return;
        if (hearing_->last.load() == heard) {
          probed = false;
          try_next();
        } else if (chosen_ != 0 && !std::exchange(probed, true) && first_choice_answers(stop)) {
          try_next();
        }
      }
    });
  }

  std::unique_ptr<Outbox> outbox(std::string key, Urgency urgency) override {
    const auto carry = [this, key = std::move(key), urgency](const std::string& bytes) {
      peer()->put(key, bytes, urgency);
    };
    return std::make_unique<Batcher>(settings_, urgency, carry, refused_);
  }

  std::unique_ptr<Subscription> subscribe(std::string keys, Listener listener) override {
    const Wish wish{std::move(keys), std::make_shared<Inbox>(std::move(listener), refused_)};
    const std::scoped_lock lock(wishes_mutex_);
    declare(*peer(), wish);
    wishes_.push_back(wish);
    return std::make_unique<OpenInbox>(wish.inbox);
  }

  std::string transport() const override {
    const std::scoped_lock lock(peer_mutex_);
    return (hearing_->shared_memory ? "shared memory and " : "") + configs_[chosen_].protocol;
  }

  bool secured() const override { return !settings_.certificate.empty(); }
  std::int64_t refused() const override { return refused_; }

 private:
  struct Wish {
    std::string keys;
    std::shared_ptr<Inbox> inbox;
  };

  std::shared_ptr<const ZenohPeer> peer() const {
    const std::scoped_lock lock(peer_mutex_);
    return peer_;
  }

  void declare(const ZenohPeer& peer, const Wish& wish) const {
    peer.subscribe(wish.keys, [hearing = hearing_, inbox = wish.inbox](
                                  std::string_view key, std::string_view bytes, bool shared_memory) {
      hearing->last = Clock::now();
      hearing->shared_memory = shared_memory;
      inbox->take(key, bytes, shared_memory);
    });
  }

  // The engine may merely have appeared during the fallback's turn.
  bool first_choice_answers(const std::stop_token& stop) {
    const auto answered = std::make_shared<std::atomic<bool>>(false);
    try {
      const ZenohPeer probe(configs_.front().json);
      std::unique_lock lock(wishes_mutex_);
      for (const Wish& wish : wishes_)
        probe.subscribe(wish.keys,
                        [answered](std::string_view, std::string_view, bool) { *answered = true; });
      lock.unlock();
      pause_until(Clock::now() + kSilence / 2, stop);
    } catch (const std::runtime_error&) {
      return false;
    }
    return *answered;
  }

  void try_next() {
    hearing_->last = Clock::now();
    const std::size_t next = (chosen_ + 1) % configs_.size();
    std::shared_ptr<const ZenohPeer> other;
    try {
      const std::scoped_lock wishes_lock(wishes_mutex_);
      other = std::make_shared<ZenohPeer>(configs_[next].json);
      for (const Wish& wish : wishes_) declare(*other, wish);
      const std::scoped_lock lock(peer_mutex_);
      peer_.swap(other);
      chosen_ = next;
    } catch (const std::runtime_error&) {
      return;  // the present one goes on trying
    }
  }

  NetworkSettings settings_;
  std::vector<ZenohConfig> configs_;
  std::atomic<std::int64_t> refused_ = 0;
  std::shared_ptr<Hearing> hearing_ = std::make_shared<Hearing>();
  std::mutex wishes_mutex_;
  std::vector<Wish> wishes_;
  mutable std::mutex peer_mutex_;
  std::shared_ptr<const ZenohPeer> peer_;
  std::size_t chosen_ = 0;
  std::jthread watch_;
};

std::shared_ptr<ZenohSession> open_session(const NetworkSettings& settings, std::vector<ZenohConfig> configs,
                                           const std::string& aim) {
  try {
    return std::make_shared<ZenohSession>(settings, std::move(configs));
  } catch (const std::runtime_error& error) {
    throw InputError(std::format("cannot {}: {}", aim, error.what()));
  }
}

}  // namespace

std::shared_ptr<Session> listen_as_engine(const NetworkSettings& settings,
                                          const std::vector<std::string>& nodes) {
  return open_session(settings, {config_to_listen(settings, nodes)},
                      "listen at network.endpoint " + settings.endpoint);
}

std::shared_ptr<Session> connect_to_engine(const NetworkSettings& settings) {
  auto session = open_session(settings, configs_to_connect(settings), "connect to " + settings.endpoint);
  session->fall_back_in_silence();
  return session;
}

std::shared_ptr<Session> join_multicast(const NetworkSettings& settings) {
  return open_session(settings, {config_for_multicast(settings)},
                      "join network.multicast.group " + settings.multicast.group);
}

}  // namespace voxwatch
