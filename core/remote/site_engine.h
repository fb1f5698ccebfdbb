// An engine with all that its site asks for: nodes, outlets, consoles that attach, and multicast. No console
// or listener ever holds it up.
#pragma once

#include "core/engine/local_engine.h"

namespace voxwatch {

// As open_reporting_engine().
std::unique_ptr<Engine> open_site_engine(std::shared_ptr<const Site> site, const Settings& settings,
                                         EngineOptions options, const std::vector<std::string>& notices = {});

}  // namespace voxwatch
