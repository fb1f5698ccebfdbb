// How busy the machine is. What cannot be read is nothing, never zero.
#pragma once

#include <optional>

namespace voxwatch {

struct SystemLoad {
  std::optional<double> cpu_percent;  // of all cores that the process may use
  std::optional<double> process_bytes;
  std::optional<double> gpu_percent;  // the share of time in which any kernel ran
  std::optional<double> gpu_used_bytes, gpu_total_bytes;
  std::optional<double> gpu_celsius;
  std::optional<double> gpu_watts;
};

}  // namespace voxwatch
