// Asks whether a tentative track's cameras may agree by chance. In an empty sky two cameras are convincing at
// once; among many stray blobs it takes more cameras, or agreement that lasts while the object moves on.
#pragma once

#include <span>

#include "core/tracking/bearing_fit.h"
#include "core/tracking/track.h"

namespace voxwatch {

// Updates the track's surprise, and whether it is convincing. `bearings` have been fitted, and are in the
// order of the cameras; all tracks have marked the blobs that they explain.
void weigh_against_chance(Track& track, std::span<const Bearing> bearings, std::span<const Witness> witnesses,
                          double tolerance_px);

}  // namespace voxwatch
