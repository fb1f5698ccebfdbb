// The one table of a scenario's keys, with their ranges. Reading, writing and checking all go through it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/files/yaml_reader.h"
#include "core/simulation/scenario.h"

namespace voxwatch {

struct ScenarioKey {
  std::string section;  // under `scenario`; empty for a key that stands directly there
  std::string name;
  std::string text;                           // the present value as YAML; empty where the key does not apply
  std::function<void(const YamlNode&)> read;  // throws InputError
};

// Grouped by section. They read into `scenario`, which must outlive them.
std::vector<ScenarioKey> scenario_keys(Scenario& scenario);

}  // namespace voxwatch
