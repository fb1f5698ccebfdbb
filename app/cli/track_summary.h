// Adds up a run of `track`, for its closing words. One thread at a time.
#pragma once

#include <string>
#include <vector>

#include "core/engine/engine.h"

namespace voxwatch::cli {

class TrackSummary {
 public:
  void add(const Snapshot& snapshot);
  // As they are written, which smoothing changes.
  void add_rows(const FusionResult& step);

  // What was done, then what was lost or looks wrong, a line each.
  std::vector<std::string> lines(const EngineDescription& run, const std::string& out, double elapsed_s,
                                 bool interrupted) const;

 private:
  struct CameraTotals {
    CameraStatus last;
    std::int64_t frames_with_motion = 0;
    std::int64_t steps_lost = 0;
  };

  std::vector<CameraTotals> cameras_;
  double last_time_s_ = 0;
  std::uint32_t tracks_ = 0;
  std::int64_t rows_ = 0;
  std::int64_t crowded_steps_ = 0;
  std::int64_t coarse_steps_ = 0;
  double least_scale_ = 1;
};

}  // namespace voxwatch::cli
