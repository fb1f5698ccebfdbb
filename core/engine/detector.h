// Finds the motion in one source, with no fusion. The next frame is decoded while this one is judged.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "core/capture/frame_source.h"
#include "core/compute/backend.h"
#include "core/compute/motion_packet.h"

namespace voxwatch {

// Gets each frame's motion, and what the source had to say on the way. Returns whether to go on.
using MotionSink = std::function<bool(const MotionPacket& packet, std::span<const std::string> notices)>;
// Gets what a live source has to say while no frame comes, several times a second. Returns whether to go on.
// Without one, a long lull is a fault.
using LullSink = std::function<bool(std::span<const std::string> notices)>;

// Calls the sinks on the caller's thread. A fault of the source is thrown after the frames that came before
// it. Returns the notices that came after the last frame.
std::vector<std::string> detect_motion(const std::string& name, FrameSource& source, const Backend& backend,
                                       const Settings& settings, const MotionSink& sink,
                                       const LullSink& lull = {});

}  // namespace voxwatch
