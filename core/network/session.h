// This process's place in a site's network, through Zenoh. The engine listens; nodes and consoles connect to
// it, and never hear one another. A message may be lost, but those of one outbox are never reordered.
// Any thread.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/settings/settings.h"

namespace voxwatch {

// Of a message, and of a batch of them, compressed or not.
inline constexpr std::size_t kMostMessageBytes = 16U << 20U;

// Which goes first where the link is full.
enum class Urgency : std::uint8_t { kMotionAndTracks, kPictures };

struct Message {
  std::uint8_t kind = 0;  // its key says which list of kinds this is from
  std::string body;
};

// A batch as it came.
struct Receipt {
  std::string_view key;
  std::size_t bytes = 0;
  std::size_t messages = 0;
  std::int64_t lost_before = 0;  // messages of that outbox, since its last batch
  bool shared_memory = false;
};

struct Listener {
  // On one of Zenoh's threads, so it must not wait. Where it throws, the message is counted as refused.
  std::function<void(std::string_view key, const Message& message)> take;
  std::function<void(const Receipt&)> note;  // before the batch's messages; may be empty
};

// Batches, compresses and sends on a thread of its own. Its destructor sends what is left.
class Outbox {
 public:
  Outbox() = default;
  virtual ~Outbox() = default;
  Outbox(const Outbox&) = delete;
  Outbox& operator=(const Outbox&) = delete;

  // Never waits: a full outbox drops its oldest message. One that is too large is dropped, and counted.
  virtual void send(Message message) = 0;
};

// Its destructor waits for a call in progress, so its own listener must not destroy it.
class Subscription {
 public:
  Subscription() = default;
  virtual ~Subscription() = default;
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
};

// It must outlive its outboxes and subscriptions.
class Session {
 public:
  Session() = default;
  virtual ~Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  virtual std::unique_ptr<Outbox> outbox(std::string key, Urgency urgency) = 0;
  // `keys` may hold Zenoh's wildcards. Two calls of one listener never overlap.
  virtual std::unique_ptr<Subscription> subscribe(std::string keys, Listener listener) = 0;

  // Of a session that connects: "tcp", "udp", "tls" or "quic", after "shared memory and " where that has
  // carried the last batch.
  virtual std::string transport() const = 0;
  virtual bool secured() const = 0;
  // Messages that were malformed, too large or of an unknown version.
  virtual std::int64_t refused() const = 0;
};

// Each throws InputError where the settings are unsafe or cannot be followed, as for a port that is taken.
// With certificates only these nodes are let in.
std::shared_ptr<Session> listen_as_engine(const NetworkSettings& settings,
                                          const std::vector<std::string>& nodes);
// Returns at once, and keeps seeking the engine. Where it hears nothing for two seconds it tries the other
// transport, or the same afresh: so the engine must speak to it more often than that.
std::shared_ptr<Session> connect_to_engine(const NetworkSettings& settings);
// Whoever is in the group hears all that is sent there, so this needs network.insecure.
std::shared_ptr<Session> join_multicast(const NetworkSettings& settings);

}  // namespace voxwatch
