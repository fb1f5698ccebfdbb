// A plain two-dimensional array, for the references.
#pragma once

#include <vector>

#include "kernels/common/picture_view.h"

namespace voxwatch {

template <class Value>
struct Grid {
  PictureSize size;
  std::vector<Value> values;

  Grid() = default;
  explicit Grid(PictureSize grid_size, const Value& fill = {})
      : size(grid_size), values(size.width * size.height, fill) {}

  Value& at(int x, int y) { return values.at(y * size.width + x); }
  const Value& at(int x, int y) const { return values.at(y * size.width + x); }
};

}  // namespace voxwatch
