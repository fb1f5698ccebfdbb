// A simulated camera that costs almost nothing to play, for runs far longer than memory could hold: it stamps
// the flyers, as dark spots, on a few frames of a still sky that it uses in turn. One thread reads.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/capture/frame_source.h"
#include "core/simulation/simulation.h"

namespace voxwatch::overload {

// For one camera of a scenario of 8-bit pictures. A source borrows them, and leaves them as they were.
std::vector<Picture> draw_skies(Scenario scenario, int camera, const HostAllocator& allocate);

// `plays` picks the frames, by their number and source time.
std::unique_ptr<FrameSource> open_stamped_source(const Simulation& simulation, int camera,
                                                 std::vector<Picture>& skies,
                                                 std::function<bool(int frame, double time_s)> plays);

}  // namespace voxwatch::overload
