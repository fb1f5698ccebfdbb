// The files that a command reads, which none of its outputs may replace. Any thread.
#pragma once

#include <filesystem>
#include <vector>

#include "core/site/site.h"

namespace voxwatch {

// The site's own file and its cameras' footage, also where this command does not open that.
std::vector<std::filesystem::path> files_of_site(const Site& site);

// Those, the settings files, and the passwords and certificates that the settings name.
std::vector<std::filesystem::path> files_of_run(const Site& site, const SettingsRequest& request,
                                                const Settings& settings);

}  // namespace voxwatch
