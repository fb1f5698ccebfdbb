#include "core/raw/route.h"

#include <ifaddrs.h>
#include <netdb.h>
#include <netinet/in.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <format>
#include <memory>
#include <system_error>

#include "core/files/words.h"
#include "core/settings/addresses.h"

namespace voxwatch {
namespace {

constexpr const char* kLoopback = "lo";

std::string host_of(const NetworkSettings& settings) {
  const std::optional<Address> address = parse_address(settings.endpoint);
  if (!address) throw InputError("network.endpoint must be HOST:PORT");
  return address->host;
}

std::string_view host_bytes(const void* address) {
  switch (static_cast<const sockaddr*>(address)->sa_family) {
    case AF_INET:
      return {reinterpret_cast<const char*>(&static_cast<const sockaddr_in*>(address)->sin_addr),
              sizeof(in_addr)};
    case AF_INET6:
      return {reinterpret_cast<const char*>(&static_cast<const sockaddr_in6*>(address)->sin6_addr),
              sizeof(in6_addr)};
    default:
      return {};
  }
}

bool is_every_address(const sockaddr_storage& address) {
  return host_bytes(&address).find_first_not_of('\0') == std::string_view::npos;
}

// Both ends take a name's IPv4 address where it has one, and so the same.
Route look_up(const std::string& host, int port) {
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int status = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found))
    throw InputError(
        std::format("network.endpoint's host {} is unknown: {}", in_quotes(host), gai_strerror(status)));
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
  const addrinfo* chosen = found;
  while (chosen != nullptr && chosen->ai_family != AF_INET) chosen = chosen->ai_next;
  if (chosen == nullptr) chosen = found;
  Route route{.address_bytes = chosen->ai_addrlen};
  std::memcpy(&route.address, chosen->ai_addr, chosen->ai_addrlen);
  return route;
}

// Empty where none has that address.
std::string interface_with(const sockaddr_storage& address) {
  ifaddrs* all = nullptr;
  if (getifaddrs(&all) != 0)
    throw std::system_error(errno, std::generic_category(), "listing the interfaces");
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(all, freeifaddrs);
  for (const ifaddrs* one = all; one != nullptr; one = one->ifa_next) {
    if (one->ifa_addr != nullptr && host_bytes(one->ifa_addr) == host_bytes(&address)) return one->ifa_name;
  }
  return {};
}

// Connecting a datagram socket only asks the kernel for its route.
sockaddr_storage own_address_towards(const Route& route) {
  sockaddr_storage own{};
  socklen_t bytes = sizeof own;
  const int probe = socket(route.address.ss_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const bool found =
      probe >= 0 &&
      connect(probe, reinterpret_cast<const sockaddr*>(&route.address), route.address_bytes) == 0 &&
      getsockname(probe, reinterpret_cast<sockaddr*>(&own), &bytes) == 0;
  const int error = errno;
  if (probe >= 0) close(probe);
  if (!found) throw std::system_error(error, std::generic_category());
  return own;
}

Route through(Route route, const RawSettings& settings, const std::string& interface_name) {
  route.options = device_options(settings, interface_name);
  if (route.address.ss_family == AF_INET6) route.options.emplace_back("TCP_AF_PRIO", "inet6,inet");
  return route;
}

bool has_adapter(const std::string& name, int port, const std::filesystem::path& classes) {
  std::error_code absent;
  return !name.empty() &&
         std::filesystem::exists(classes / "infiniband" / name / "ports" / std::to_string(port), absent);
}

std::string adapter_for(const RawSettings& settings, const std::string& interface_name,
                        const std::filesystem::path& classes) {
  if (interface_name == kLoopback) return {};  // an adapter would be a way in from other machines
  if (has_adapter(settings.rdma_device, settings.rdma_port, classes)) return settings.rdma_device;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(classes / "net" / interface_name / "device/infiniband", absent)) {
    if (has_adapter(entry.path().filename(), settings.rdma_port, classes)) return entry.path().filename();
  }
  return {};
}

}  // namespace

std::string raw_endpoint(const NetworkSettings& settings) {
  const std::string host = host_of(settings);
  return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" +
         std::to_string(settings.raw.port);
}

Route listening_route(const NetworkSettings& settings) {
  const Route route = look_up(host_of(settings), settings.raw.port);
  if (is_every_address(route.address)) return through(route, settings.raw, {});
  const std::string name = interface_with(route.address);
  if (name.empty()) {
    throw InputError("cannot listen for grabbers at " + raw_endpoint(settings) +
                     ": no interface of this machine has that address. Mend network.endpoint");
  }
  return through(route, settings.raw, name);
}

Route route_to_engine(const NetworkSettings& settings) {
  Route route = look_up(host_of(settings), settings.raw.port);
  if (is_every_address(route.address))
    route = look_up(route.address.ss_family == AF_INET ? "127.0.0.1" : "::1", settings.raw.port);
  const std::string name = interface_with(own_address_towards(route));
  if (name.empty()) throw std::runtime_error("no interface leads there");
  return through(route, settings.raw, name);
}

UcxOptions device_options(const RawSettings& settings, const std::string& interface_name,
                          const std::filesystem::path& classes) {
  const std::string adapter = adapter_for(settings, interface_name, classes);
  std::string devices = interface_name;
  if (devices.empty() && !adapter.empty()) {
    for (const auto& entry : std::filesystem::directory_iterator(classes / "net"))
      devices += (devices.empty() ? "" : ",") + entry.path().filename().string();
  }
  if (!adapter.empty()) devices += std::format(",{}:{}", adapter, settings.rdma_port);
  UcxOptions options{{"NET_DEVICES", devices.empty() ? "all" : devices}};
  if (adapter.empty() && !interface_name.empty()) return options;
  if (settings.gid_index >= 0) options.emplace_back("IB_GID_INDEX", std::to_string(settings.gid_index));
  if (settings.qp_depth > 0) {
    for (const char* name : {"RC_VERBS_TX_QUEUE_LEN", "RC_MLX5_TX_QUEUE_LEN", "DC_MLX5_TX_QUEUE_LEN"})
      options.emplace_back(name, std::to_string(settings.qp_depth));
  }
  return options;
}

std::string missing_adapter_note(const RawSettings& settings, const std::filesystem::path& classes) {
  if (settings.rdma_device.empty() || has_adapter(settings.rdma_device, settings.rdma_port, classes))
    return {};
  return std::format(
      "network.rdma.device is {}, but this machine has no such adapter with a port {}, so raw frames go by "
      "whatever else there is",
      in_quotes(settings.rdma_device), settings.rdma_port);
}

}  // namespace voxwatch
