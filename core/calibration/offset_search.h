// Finds the clock offset between two records of the same movements, and which of their curves belong
// together, with no hint of either. At every offset it fits the relation to a pair of pieces and counts how
// well the rest agree. Deterministic; any thread.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/calibration/curve.h"

namespace voxwatch::calibration {

// With more curves than this at once, there are too many pairings to try.
inline constexpr double kLargestCrowd = 50;

// What the probe and the target are.
enum class Relation : std::uint8_t { kPictureAndPicture, kPictureAndSpace, kSpaceAndSpace };

struct CurveMatch {
  int probe = 0, target = 0;
  double from_s = 0, until_s = 0;  // in the probe's time
};

struct Alignment {
  double offset_s = 0;  // the target's time less the probe's
  double evidence = 0;
  double lead = 0;          // its evidence over that of the best offset that is not returned
  bool exhaustive = false;  // another round would find no more
  std::vector<CurveMatch> matches;
};

// The few best offsets, best first. Each later `round` looks harder, and at other parts of the probe.
std::vector<Alignment> search_offsets(std::span<const Curve> probe, std::span<const Curve> target,
                                      Relation relation, int round = 0);

}  // namespace voxwatch::calibration
