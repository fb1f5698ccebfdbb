#include "core/control/regime.h"

#include <cmath>
#include <numbers>

namespace voxwatch {

// The cameras lie end to end on a line, each as long as its rate. A comb of unit pitch picks among them, and
// moves on by the golden ratio at each step, which spreads every camera's turns evenly.
bool Regime::drops(int camera, std::int64_t step) const {
  if (cameras[camera].shed) return true;
  constexpr std::int64_t kStepsInCycle = 1 << 20;  // keeps the product exact enough
  double start = static_cast<double>(step % kStepsInCycle) * std::numbers::phi;
  for (int i = 0; i < camera; ++i) start += cameras[i].drop_rate;
  return std::floor(start + cameras[camera].drop_rate) > std::floor(start);
}

}  // namespace voxwatch
