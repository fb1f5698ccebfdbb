// The tracker's state as a recording holds it: at the first step, after each gap, and every few seconds. One
// thread at a time, as its database.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/recording/recording.h"
#include "core/tracking/checkpoint.h"

namespace voxwatch {

inline constexpr int kLongestCheckpointIntervalS = 5;

// The first step of each such interval, counted from site time 0, has one; so retention cuts there.
int checkpoint_interval_s(const RecordingSettings& settings);

// `data` is from encode_checkpoint().
void store_checkpoint(Database& database, std::int64_t step, std::string_view data);

// The last step, up to that one, that has a checkpoint.
std::optional<std::int64_t> checkpoint_until(const Recording& recording, std::int64_t step);

struct LoadedCheckpoint {
  std::optional<Checkpoint> checkpoint;
  std::string lack;  // why there is none, for the user
};

LoadedCheckpoint load_checkpoint(const Recording& recording, std::int64_t step);

}  // namespace voxwatch
