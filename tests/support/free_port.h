// Ports on loopback at which a test may listen, for streams and for datagrams.
#pragma once

#include <random>
#include <string>

#include "tests/support/cameras/loopback_socket.h"

namespace voxwatch::testing {

inline bool is_free_port(int port) {
  return LoopbackSocket().bind_to(port) != 0 && LoopbackSocket(SOCK_DGRAM).bind_to(port) != 0;
}

inline int free_port() {
  while (true) {
    if (const int port = LoopbackSocket().bind_to(0); is_free_port(port)) return port;
  }
}

inline std::string free_endpoint() {
  return "127.0.0.1:" + std::to_string(free_port());
}

// Below those that the system deals out, so that it stays free while its server is down. It is even, and the
// next is free too, as RTP needs.
inline int lasting_port() {
  std::random_device random;
  while (true) {
    const int port = 12'000 + 2 * static_cast<int>(random() % 10'000);
    if (is_free_port(port) && is_free_port(port + 1)) return port;
  }
}

}  // namespace voxwatch::testing
