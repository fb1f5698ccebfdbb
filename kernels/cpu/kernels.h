// The CPU's kernels. They spread their work over the oneTBB arena that they are called in.
#pragma once

#include <memory>

#include "kernels/common/carve_kernel.h"
#include "kernels/common/motion_kernel.h"

namespace voxwatch::cpu {

std::unique_ptr<MotionKernel> make_motion_kernel(const MotionSetup& setup);
std::unique_ptr<CarveKernel> make_carve_kernel(const CarveCapacity& capacity);

// The means of squares of `factor` pixels, in packed rows.
void shrink(PictureView picture, int factor, std::uint16_t* out);

}  // namespace voxwatch::cpu
