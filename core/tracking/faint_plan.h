// Derives the search for faint objects from the noise. For each number of cameras it finds the threshold at
// which noise agrees no more often than the user allows, and takes the pair that reaches the faintest object
// within the budget of cells. It keeps nothing from step to step.
#pragma once

#include <optional>
#include <span>

#include "core/tracking/crossings.h"

namespace voxwatch {

struct FaintPlan {
  CrossingRule rule;
  FaintSearch search;
  // What later frames should list: everywhere, and where an object is expected.
  float listed_sigma = 0;
  float expected_sigma = 0;
};

class FaintPlanner {
 public:
  FaintPlanner(std::span<const Witness> witnesses, const Box& volume);

  // From the newest frames' unexplained blobs. Nothing where too few cameras watch.
  std::optional<FaintPlan> plan(std::span<const Witness> witnesses, int pair_count,
                                const Settings& settings) const;

  void carry(StateArchive& archive);

 private:
  Box volume_;
  double seen_share_ = 1;  // of the cameras, those that see the usual place
};

}  // namespace voxwatch
