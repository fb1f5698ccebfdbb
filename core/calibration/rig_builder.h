// Builds the largest rig that the footage allows, and says why each other camera is not in it.
// Deterministic; any thread.
#pragma once

#include <optional>
#include <vector>

#include "core/calibration/placement.h"

namespace voxwatch::calibration {

struct BuiltRig {
  std::optional<Solution> solution;    // finely adjusted, and with every camera fitting
  std::vector<Verdict> verdicts;       // kGood for a camera that is in it
  std::vector<CameraReport> judged;    // of those
  std::optional<std::string> failure;  // why the solution must not be used
};

// No camera of `unplaced` is placed. Progress runs from 0 to 1, but may fall back.
BuiltRig build_rig(const Rig& unplaced, std::span<const std::string> names, const Progress& progress);

}  // namespace voxwatch::calibration
