#include "core/remote/attach_settings.h"

#include "core/files/words.h"
#include "core/settings/addresses.h"
#include "core/settings/assignments.h"

namespace voxwatch {

NetworkSettings settings_for_attaching(const SettingsRequest& request, const std::string& address,
                                       const std::string& flag) {
  NetworkSettings settings = load_settings(request).network;
  for (const std::string& set : request.sets) {
    const std::string key = parse_assignment(set).key;
    if (!key.starts_with("network."))
      throw InputError(Place{"--set"}, key + " is the engine's to set; only network.* counts here");
  }
  if (request.preset != SettingsRequest{}.preset || !request.backend.empty())
    throw InputError("--preset and --backend are the engine's to set; only network.* counts here");
  if (address.empty()) return settings;
  if (!is_listening_address(address))
    throw InputError(Place{flag}, "expected HOST:PORT, as in 127.0.0.1:7460, found " + in_quotes(address));
  settings.endpoint = address;
  return settings;
}

}  // namespace voxwatch
