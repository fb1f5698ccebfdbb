// Reads the values of a site file that take more than a range to check. Both throw InputError. Any thread.
#pragma once

#include <string>

#include "core/files/yaml_reader.h"
#include "kernels/common/vector.h"

namespace voxwatch {

// Three rows, good to three decimals or more. Gives the nearest exact rotation; one that is exact is
// unchanged.
Mat3 read_rotation(const YamlNode& node);

// An ISO 8601 date and time. Gives it in UTC, as in "2026-05-01T04:30:00Z".
std::string read_epoch(const YamlNode& node);

}  // namespace voxwatch
