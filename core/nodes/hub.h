// The engine's side of its nodes: it gives each its cameras and settings, answers its reports, and passes its
// motion to the cameras' lines.
#pragma once

#include "core/engine/node_link.h"
#include "core/network/session.h"

namespace voxwatch {

// For the cameras that name one of `nodes` first.
std::shared_ptr<NodeLink> make_hub(std::shared_ptr<Session> session, std::shared_ptr<const Site> site,
                                   const Settings& settings, const std::vector<std::string>& nodes);

}  // namespace voxwatch
