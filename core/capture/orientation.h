// The quarter turns and flips that take a stored picture to the one that a player shows. Any thread.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/capture/picture_pool.h"
#include "kernels/common/sample_walk.h"

namespace voxwatch {

// First the axes are swapped, then the result is flipped.
struct Orientation {
  bool swap_axes = false;
  bool flip_x = false;
  bool flip_y = false;

  PictureSize shown_size(PictureSize stored) const {
    return swap_axes ? PictureSize{stored.height, stored.width} : stored;
  }
  friend bool operator==(const Orientation&, const Orientation&) = default;
};

// From ISO 14496-12's matrix. Nothing where it turns the picture by other than right angles.
std::optional<Orientation> orientation_of(std::span<const std::int32_t, 9> display_matrix);

// `stored` has the samples of `shown`, and its size before the turn. Its stride may be negative.
SampleWalk walk_of(const std::uint8_t* stored, std::ptrdiff_t stride_bytes, Orientation orientation,
                   PictureFormat shown);
void copy_oriented(const std::uint8_t* stored, std::ptrdiff_t stride_bytes, Orientation orientation,
                   const Picture& shown);

}  // namespace voxwatch
