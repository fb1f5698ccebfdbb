// What a command line says of the way to an engine. Any thread.
#pragma once

#include <string>

#include "core/settings/settings_loader.h"

namespace voxwatch {

// `address`, unless it is empty, takes the place of network.endpoint; `flag` names it in an error. Throws
// InputError, also for a --set that only the engine could follow.
NetworkSettings settings_for_attaching(const SettingsRequest& request, const std::string& address,
                                       const std::string& flag);

}  // namespace voxwatch
