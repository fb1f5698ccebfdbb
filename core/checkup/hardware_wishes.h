// Compares the hardware settings that a settings file asks for with the machine. A pure function.
#pragma once

#include <span>
#include <vector>

#include "core/checkup/diagnosis.h"
#include "core/settings/settings_loader.h"

namespace voxwatch {

// At least one for each hardware key among the assignments.
std::vector<Finding> compare_wishes(const MachineFacts& machine, std::span<const Assignment> assignments);

}  // namespace voxwatch
