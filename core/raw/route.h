// The address at which an engine meets its grabbers, and the only devices that UCX may use on the way: left
// alone, it listens on all. Nothing here sends a packet, but a host's name is looked up. Any thread.
#pragma once

#include <sys/socket.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "core/settings/settings.h"

namespace voxwatch {

using UcxOptions = std::vector<std::pair<std::string, std::string>>;

struct Route {
  sockaddr_storage address{};
  socklen_t address_bytes = 0;
  UcxOptions options;
};

// "127.0.0.1:7461"
std::string raw_endpoint(const NetworkSettings& settings);

// Throws InputError where the host is not this machine.
Route listening_route(const NetworkSettings& settings);
// Throws std::runtime_error while there is no way to the engine.
Route route_to_engine(const NetworkSettings& settings);

// For an interface's name, or none for all of them. `classes` is where Linux lists its devices.
UcxOptions device_options(const RawSettings& settings, const std::string& interface_name,
                          const std::filesystem::path& classes = "/sys/class");
// What to tell the user where the settings name an adapter that this machine lacks; else empty.
std::string missing_adapter_note(const RawSettings& settings,
                                 const std::filesystem::path& classes = "/sys/class");

}  // namespace voxwatch
