// Cuts the crops that an inspection asks of one camera's frame. Any thread.
#pragma once

#include "core/engine/controls.h"
#include "core/engine/snapshot.h"

namespace voxwatch {

// `time_s` is the frame's site time.
CloseUps close_ups(const ControlState& controls, int index, const Camera& camera, PictureView frame,
                   double time_s);

}  // namespace voxwatch
