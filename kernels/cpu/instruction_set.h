// Which of the compiled instruction sets this processor runs.
#pragma once

#include <string>

namespace voxwatch::cpu {

// Such as "AVX2".
std::string instruction_set();

}  // namespace voxwatch::cpu
