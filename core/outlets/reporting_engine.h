// An engine whose steps and alerts also go to the outlets that its settings name. Live, none of them ever
// holds it up; offline it waits for files, so that those lack nothing. Their troubles come as notices.
#pragma once

#include "core/engine/local_engine.h"

namespace voxwatch {

// As open_engine(). Once the run is over, wait() and the destructor give what is queued a few seconds to
// leave. `notices` come first among its events.
std::unique_ptr<Engine> open_reporting_engine(std::shared_ptr<const Site> site, const Settings& settings,
                                              EngineOptions options,
                                              const std::vector<std::string>& notices = {});

// Whether an action writes the alerts there, so that the program need not.
bool logs_to_standard_error(const OutletSettings& settings);

}  // namespace voxwatch
