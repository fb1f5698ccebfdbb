// Tells one run, process or outbox from any other. Any thread.
#pragma once

#include <cstdint>

namespace voxwatch {

// Never 0.
std::uint64_t random_name();

}  // namespace voxwatch
