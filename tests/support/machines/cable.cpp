#include "tests/support/machines/cable.h"

#include <fcntl.h>
#include <linux/if_tun.h>
#include <net/if.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>

#include <cstring>
#include <future>
#include <random>

#include "tests/support/cameras/loopback_socket.h"

namespace voxwatch::testing {
namespace {

ifreq request_for(std::string_view device) {
  ifreq request{};
  device.copy(request.ifr_name, IFNAMSIZ - 1);
  return request;
}

bool set_address(unsigned long which, const char* address) {
  ifreq request = request_for("cable");
  const sockaddr_in internet{.sin_family = AF_INET, .sin_addr = {inet_addr(address)}};
  std::memcpy(&request.ifr_addr, &internet, sizeof internet);
  return ioctl(LoopbackSocket(SOCK_DGRAM).descriptor(), which, &request) == 0;
}

bool bring_up(std::string_view device) {
  ifreq request = request_for(device);
  request.ifr_flags = IFF_UP;
  return ioctl(LoopbackSocket(SOCK_DGRAM).descriptor(), SIOCSIFFLAGS, &request) == 0;
}

}  // namespace

Cable::Cable() {
  constexpr std::array kAddresses{kNearAddress, "10.77.0.2"};
  for (const End end : {kNear, kFar}) {
    // A namespace belongs to the thread that makes it.
    const auto make = [&] {
      if (unshare(CLONE_NEWNET) != 0) return false;
      namespaces_[end] = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
      devices_[end] = open("/dev/net/tun", O_RDWR | O_CLOEXEC);
      ifreq request = request_for("cable");
      request.ifr_flags = IFF_TUN | IFF_NO_PI;
      return ioctl(devices_[end], TUNSETIFF, &request) == 0 && set_address(SIOCSIFADDR, kAddresses[end]) &&
             set_address(SIOCSIFDSTADDR, kAddresses[1 - end]) && bring_up("cable") && bring_up("lo");
    };
    if (!std::async(std::launch::async, make).get()) return;
  }
  relay_ = std::jthread([this](const std::stop_token& stop) { relay(stop); });
}

Cable::~Cable() {
  relay_ = {};
  for (const int descriptor : {namespaces_[0], namespaces_[1], devices_[0], devices_[1]}) {
    if (descriptor >= 0) close(descriptor);
  }
}

void Cable::at(End end, const std::function<void()>& work) const {
  std::async(std::launch::async, [&] {
    if (setns(namespaces_[end], CLONE_NEWNET) != 0) throw std::runtime_error("cannot enter the namespace");
    work();
  }).get();
}

void Cable::relay(const std::stop_token& stop) {
  std::mt19937 random(9);
  std::array<char, 2048> packet{};
  while (!stop.stop_requested()) {
    std::array ends{pollfd{devices_[0], POLLIN, 0}, pollfd{devices_[1], POLLIN, 0}};
    poll(ends.data(), ends.size(), 50);
    for (const End end : {kNear, kFar}) {
      const ssize_t size =
          (ends[end].revents & POLLIN) != 0 ? read(devices_[end], packet.data(), packet.size()) : 0;
      if (size <= 0) continue;
      if (std::bernoulli_distribution(loss_)(random) || write(devices_[1 - end], packet.data(), size) != size)
        ++lost_;
    }
  }
}

}  // namespace voxwatch::testing
