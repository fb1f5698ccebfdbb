// Carries what a motion kernel has learnt to another binning. Any thread.
#pragma once

#include "kernels/common/motion_kernel.h"

namespace voxwatch {

// One binning must be a multiple of the other. A coarser background is the mean of the finer. A finer one
// keeps the learnt means, and takes the detail within each from `frame`, which is at full size.
MotionModel rescaled(const MotionModel& model, const MotionSetup& from, const MotionSetup& to,
                     PictureView frame);

}  // namespace voxwatch
