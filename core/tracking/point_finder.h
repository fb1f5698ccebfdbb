// Finds new point-like objects. Voxels nominate; rays decide. The best-supported candidate takes its blobs
// first, and one that is left with too few is a ghost.
#pragma once

#include <span>
#include <vector>

#include "core/tracking/carver.h"
#include "core/tracking/track.h"

namespace voxwatch {

// Tentative tracks at `time_s`, the best first. Marks the blobs that they explain.
std::vector<Track> find_points(const Carving& carving, std::span<Witness> witnesses, Quorum quorum,
                               double time_s, const Settings& settings);

}  // namespace voxwatch
