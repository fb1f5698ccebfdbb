// How many cameras must hold motion at a place before anything is believed to be there.
#pragma once

namespace voxwatch {

struct Quorum {
  int least = 2;
  int enough = 2;       // so many always do, however many are silent: silence is weak evidence
  float agreement = 0;  // in between: this share of the cameras that can see the place

  // More hits never hurt and more silence never helps, so a cell that fails has no child that passes.
  constexpr bool met(int hits, int silent) const {
    return hits >= least &&
           (hits >= enough || static_cast<float>(hits) >= agreement * static_cast<float>(hits + silent));
  }
};

}  // namespace voxwatch
