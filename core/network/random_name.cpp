#include "core/network/random_name.h"

#include <random>

namespace voxwatch {

std::uint64_t random_name() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>(1)(device);
}

}  // namespace voxwatch
