// A batch of messages as it crosses the network. Any thread.
#pragma once

#include <span>

#include "core/network/session.h"

namespace voxwatch {

// It changes with the form of any message.
inline constexpr std::uint8_t kNetworkVersion = 1;
// What a batch, and each message in it, takes besides the bodies.
inline constexpr std::size_t kEnvelopeBytes = 24, kMessageHeadBytes = 5;

struct Envelope {
  std::uint64_t outbox = 0;  // a random number
  std::uint64_t first = 0;   // how many messages that outbox had been given before these
  std::vector<Message> messages;
};

std::string seal(const Envelope& envelope, const CompressionSettings& compression);
// Throws DamagedData for what is malformed, too large or of another version.
Envelope unseal(std::string_view bytes);

}  // namespace voxwatch
