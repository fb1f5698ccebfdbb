#include "core/network/inbox.h"

#include <algorithm>
#include <utility>

namespace voxwatch {

void Inbox::take(std::string_view key, std::string_view bytes, bool shared_memory) {
  const std::scoped_lock lock(mutex_);
  if (!listener_.take) return;
  Envelope envelope;
  try {
    envelope = unseal(bytes);
    const Receipt receipt{key, bytes.size(), envelope.messages.size(), lost_before(envelope), shared_memory};
    if (listener_.note) listener_.note(receipt);
  } catch (const std::exception&) {
    ++refused_;
    return;
  }
  for (const Message& message : envelope.messages) {
    try {
      listener_.take(key, message);
    } catch (const std::exception&) {
      ++refused_;
    }
  }
}

void Inbox::close() {
  const std::scoped_lock lock(mutex_);
  listener_ = {};
}

std::int64_t Inbox::lost_before(const Envelope& envelope) {
  constexpr std::size_t kMostSenders = 256;
  constexpr std::uint64_t kMostLost = 1'000'000'000;
  auto sender = std::ranges::find(senders_, envelope.outbox, &Sender::outbox);
  if (sender == senders_.end()) {
    if (senders_.size() == kMostSenders) senders_.pop_back();
    senders_.push_front({envelope.outbox, envelope.first});
    sender = senders_.begin();
  }
  const std::uint64_t expected = std::exchange(sender->next, envelope.first + envelope.messages.size());
  return static_cast<std::int64_t>(envelope.first > expected ? std::min(envelope.first - expected, kMostLost)
                                                             : 0);
}

}  // namespace voxwatch
