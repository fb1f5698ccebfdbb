// A socket on 127.0.0.1, closed with its owner.
#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

namespace voxwatch::testing {

class LoopbackSocket {
 public:
  explicit LoopbackSocket(int type = SOCK_STREAM) : descriptor_(socket(AF_INET, type | SOCK_CLOEXEC, 0)) {}
  ~LoopbackSocket() { close(descriptor_); }
  LoopbackSocket(const LoopbackSocket&) = delete;
  LoopbackSocket& operator=(const LoopbackSocket&) = delete;

  int descriptor() const { return descriptor_; }

  // Port 0 takes any that is free. Returns the port, or 0 where it is taken.
  int bind_to(int port) const {
    sockaddr_in address{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* general = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (bind(descriptor_, general, size) != 0 || getsockname(descriptor_, general, &size) != 0) return 0;
    return ntohs(address.sin_port);
  }

 private:
  int descriptor_;
};

}  // namespace voxwatch::testing
