// Opens the engine's end of a site's network. For the thread that opens the engine.
#pragma once

#include "core/engine/local_engine.h"
#include "core/network/session.h"

namespace voxwatch {

// Listens where a camera names a node, or network.serve is on, and sets options.nodes. Null where there is no
// need to listen. Throws InputError.
std::shared_ptr<Session> open_site_network(const std::shared_ptr<const Site>& site, const Settings& settings,
                                           EngineOptions& options);

}  // namespace voxwatch
