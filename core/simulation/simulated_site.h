// Lets a scenario file stand wherever a site or a source may.
#pragma once

#include <filesystem>
#include <memory>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

// By its name alone.
bool may_be_scenario(const std::filesystem::path& address);
// True for a YAML file with a `scenario` section, and for a built-in scenario such as "scenario:demo".
bool is_scenario(const std::filesystem::path& address);

// The scenario's rig as its user would know it, errors included. Each camera's source is the scenario.
Site simulated_site(const std::filesystem::path& scenario);

// Renders the camera of that name in the scenario that is its source; with no name, its first camera.
// Throws InputError.
std::unique_ptr<FrameSource> open_simulated_source(const SiteCamera& camera);

}  // namespace voxwatch
