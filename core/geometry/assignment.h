// Globally optimal one-to-one assignment, for problems in which few pairs are allowed.
#pragma once

#include <span>
#include <vector>

namespace voxwatch {

struct Pairing {
  int row = 0;
  int column = 0;
  double cost = 0;
};

inline constexpr int kUnassigned = -1;

// Each row's column, or kUnassigned. It takes the least total cost, where a row left out costs `miss_cost`.
std::vector<int> assign(int rows, int columns, std::span<const Pairing> allowed, double miss_cost);

}  // namespace voxwatch
