// Brings tracks up to date with the bodies that were carved in a round.
#pragma once

#include <span>
#include <vector>

#include "core/tracking/body_finder.h"
#include "core/tracking/track.h"
#include "core/tracking/witness.h"

namespace voxwatch {

// `bodies` stood there at `carved_s`; the tracks stand at `time_s`. Returns a tentative track for each body
// that is new and no ghost, and marks the blobs that bodies explain.
std::vector<Track> update_bodies(std::span<Track> tracks, std::span<const Body> bodies,
                                 std::span<Witness> witnesses, double carved_s, double time_s,
                                 const Settings& settings);

}  // namespace voxwatch
