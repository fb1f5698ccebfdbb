// A small copy of a frame, for people to look at.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/common/picture_view.h"

namespace voxwatch {

struct Preview {
  PictureSize size;
  int binning = 1;  // each of its pixels is the mean of this many squared; a remainder at the edge is cut
  int bits = 8;     // the source's; the values are in its range
  std::vector<std::uint16_t> pixels;
  int left = 0, top = 0;  // of a crop: where in the full picture its first pixel begins
};

}  // namespace voxwatch
