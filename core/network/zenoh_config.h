// From network settings to what Zenoh is told, and the refusal of those that are unsafe. Each function throws
// InputError. Any thread.
#pragma once

#include <string>
#include <vector>

#include "core/settings/settings.h"

namespace voxwatch {

struct ZenohConfig {
  std::string protocol;  // "tcp", "udp", "tls" or "quic"
  std::string json;      // it may hold a private key
};

// As HOST:PORT. It opens nothing.
std::string checked_endpoint(const NetworkSettings& settings);

ZenohConfig config_to_listen(const NetworkSettings& settings, const std::vector<std::string>& nodes);
// The transport's, and then the fallback's where that differs.
std::vector<ZenohConfig> configs_to_connect(const NetworkSettings& settings);
ZenohConfig config_for_multicast(const NetworkSettings& settings);

}  // namespace voxwatch
