// A square of cloudy sky that repeats without a seam. There is one, made on first use, for any thread.
#pragma once

#include <vector>

#include "kernels/common/vector.h"

namespace voxwatch {

class CloudTexture {
 public:
  static constexpr int kSide = 512;

  static const CloudTexture& shared();

  // From 0, clear, to 1, the brightest cloud. Both coordinates are in texels, and not negative.
  float at(Vec2f point) const {
    const auto column = static_cast<int>(point.x);
    const auto row = static_cast<int>(point.y);
    const float right = point.x - static_cast<float>(column);
    const float down = point.y - static_cast<float>(row);
    const float* above =
        &texels_[(static_cast<unsigned>(row) % kSide * kStride) + (static_cast<unsigned>(column) % kSide)];
    const float* below = above + kStride;
    const float top = above[0] + (above[1] - above[0]) * right;
    return top + (below[0] + (below[1] - below[0]) * right - top) * down;
  }

 private:
  static constexpr int kStride = kSide + 1;  // the first column and row come again at the end

  CloudTexture();

  std::vector<float> texels_;
};

}  // namespace voxwatch
