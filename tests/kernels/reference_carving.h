// The carving rule, by recursion over dense masks and with no short cut. It shares only footprint() with the
// kernels, which has tests of its own.
#pragma once

#include <vector>

#include "kernels/common/carve_kernel.h"

namespace voxwatch {

struct ReferenceCarving {
  std::vector<Leaf> leaves;       // sorted
  std::uint32_t widest_pass = 0;  // the most cells that one round of splitting leaves to the next
};

ReferenceCarving reference_carving(const CarveJob& job);

}  // namespace voxwatch
