// Saves a simulation as a folder that stands on its own: footage/, truth.csv and, last of all, site.yaml.
// It draws the cameras in parallel, and reports to the calling thread.
#pragma once

#include <filesystem>
#include <functional>

#include "core/simulation/footage_writer.h"
#include "core/simulation/simulation.h"

namespace voxwatch {

// Told, after each step, the site time that is saved so far. False ends the work, with every file whole.
using SavingProgress = std::function<bool(double saved_s)>;

// Gives the site time that it saved. With Footage::kNone, the site's source is the scenario, as
// scenario.yaml. Throws InputError, before any work, unless the folder is new or empty, can be written, and
// has room.
double save_simulation(const Simulation& simulation, Footage footage, const std::filesystem::path& folder,
                       const SavingProgress& progress);

}  // namespace voxwatch
