// Refuses a scenario that is out of range or whose parts do not fit together. Any thread.
#pragma once

#include <optional>
#include <string>

#include "core/simulation/scenario.h"

namespace voxwatch {

struct ScenarioFlaw {
  std::string section;  // as in ScenarioKey
  std::string key;
  std::string cause;
};

// The first flaw among values that are each in range.
std::optional<ScenarioFlaw> find_flaw(const Scenario& scenario);

// Ranges too, for a scenario that was built or changed in code. Throws InputError.
void check_scenario(const Scenario& scenario);

}  // namespace voxwatch
