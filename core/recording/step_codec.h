// The stored form of a step's tracks and of its motion. Decoding throws DamagedData. Any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/recording/recording.h"

namespace voxwatch {

struct Checkpoint;

// Bits of the column steps.flags.
inline constexpr int kCellsOverflowedFlag = 1, kTracksOverflowedFlag = 2, kFaintLimitedFlag = 4;

// Plain records, so that they can be read with no library. A track's blobs are not stored.
std::string encode_points(const std::vector<TrackPoint>& tracks);
std::vector<TrackPoint> decode_points(std::string_view bytes);

// Compressed, and checked against the site's cameras when it is read.
std::string encode_motion(const StepMotion& motion);
StepMotion decode_motion(std::string_view bytes, const Site& site);

// Likewise. It names its step, so that it cannot pass for another's.
std::string encode_checkpoint(const Checkpoint& checkpoint, std::int64_t step);
Checkpoint decode_checkpoint(std::string_view bytes, std::int64_t step, const Site& site);

}  // namespace voxwatch
