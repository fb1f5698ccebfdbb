// Judges a machine's facts, and names what would mend each shortfall. A pure function.
#pragma once

#include <string>
#include <vector>

#include "core/checkup/machine_facts.h"

namespace voxwatch {

struct Finding {
  std::string topic;
  std::string state;
  std::string remedy;  // a command, where one would do; empty where nothing falls short
};

// One or more for each topic, whether or not the machine has a GPU.
std::vector<Finding> diagnose(const MachineFacts& machine, const Settings& settings);

std::string mtu_remedy(const NetworkLink& link, int bytes);

}  // namespace voxwatch
