// A node: it reads its share of a site's cameras, finds their motion, and sends that to the engine.
#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "core/site/site.h"

namespace voxwatch {

// Serves one run after another until it is stopped; where all its cameras are files, one run. `tell` is
// called on this thread. Throws InputError for what the user can mend.
void run_node(const Site& site, const Settings& settings, const std::string& name,
              const std::stop_token& stop, const std::function<void(const std::string&)>& tell);

// Throws InputError unless a camera of the site names that node.
void require_node(const Site& site, const std::string& name);

}  // namespace voxwatch
