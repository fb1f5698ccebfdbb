// An address on loopback at which a test may listen.
#pragma once

#include <string>

#include "tests/support/cameras/loopback_socket.h"

namespace voxwatch::testing {

inline std::string free_endpoint() {
  while (true) {
    const int port = LoopbackSocket().bind_to(0);
    if (LoopbackSocket(SOCK_DGRAM).bind_to(port) == port) return "127.0.0.1:" + std::to_string(port);
  }
}

}  // namespace voxwatch::testing
