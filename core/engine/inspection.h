// What an operator is looking at closely, and so what snapshots should carry in full resolution.
#pragma once

#include <cstdint>
#include <optional>

#include "kernels/common/mask_pyramid.h"

namespace voxwatch {

struct CropRequest {
  int camera = 0;
  PixelBox box;          // in the full picture
  int most_side_px = 0;  // a box that is no longer than this comes pixel for pixel

  friend bool operator==(const CropRequest&, const CropRequest&) = default;
};

struct Inspection {
  std::optional<std::uint32_t> track;
  std::optional<CropRequest> crop;
  bool previews = true;  // false while nobody looks, so that nodes need send none
};

}  // namespace voxwatch
