// Round numbers for grids and axes.
#pragma once

#include <cmath>

namespace voxwatch::ui {

// The least of 1, 2 and 5 times a power of ten that reaches `least`, which is positive.
inline double round_step(double least) {
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

}  // namespace voxwatch::ui
