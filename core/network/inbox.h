// Opens the envelopes of one subscription for its listener, and counts what was lost or must be refused.
// Any thread.
#pragma once

#include <atomic>
#include <deque>
#include <mutex>

#include "core/network/envelope.h"

namespace voxwatch {

class Inbox {
 public:
  Inbox(Listener listener, std::atomic<std::int64_t>& refused)
      : listener_(std::move(listener)), refused_(refused) {}

  void take(std::string_view key, std::string_view bytes, bool shared_memory);
  // Waits for a call of the listener; there is none afterwards.
  void close();

 private:
  struct Sender {
    std::uint64_t outbox = 0, next = 0;
  };

  std::int64_t lost_before(const Envelope& envelope);

  std::mutex mutex_;
  Listener listener_;
  std::atomic<std::int64_t>& refused_;
  std::deque<Sender> senders_;  // the last few
};

}  // namespace voxwatch
