// The arrays that the motion pass works on, in host or device memory, and what is done to one tile of them.
#pragma once

#include <algorithm>
#include <cstddef>

#include "kernels/common/motion_kernel.h"

namespace voxwatch {

template <class Sample>
struct MotionPlanes {
  PictureView frame;
  PictureSize tiles;
  Sample* background = nullptr;  // whole tiles wide and high
  // One for each tile, in reading order:
  float* variance_q8 = nullptr;
  const TileBits* masked = nullptr;  // may be null
  TileBits* lit = nullptr;
  TileBits* peaks = nullptr;

  constexpr Sample* background_row(int y) const {
    return background + static_cast<std::size_t>(y) * tiles.width * kTileSide;
  }
  constexpr int tile_index(int tile_x, int tile_y) const { return tile_y * tiles.width + tile_x; }
  constexpr bool whole(int tile_x, int tile_y) const {
    return (tile_x + 1) * kTileSide <= frame.format.size.width &&
           (tile_y + 1) * kTileSide <= frame.format.size.height;
  }

  constexpr void finish_tile(const MotionRule& rule, int tile, TileBits lit_bits, TileBits peak_bits,
                             float mean_square_q8) const {
    if (masked != nullptr) lit_bits &= ~masked[tile];
    lit[tile] = lit_bits;
    peaks[tile] = peak_bits & lit_bits;
    variance_q8[tile] = learnt_variance(rule, variance_q8[tile], mean_square_q8);
  }
};

// A pixel at a time, for the tiles that the picture's edge cuts. Whole tiles have faster paths.
template <class Sample>
VOXWATCH_HOST_DEVICE void judge_cut_tile(const MotionPlanes<Sample>& planes, const MotionRule& rule,
                                         const ExposureShift& exposure, int tile_x, int tile_y) {
  const int left = tile_x * kTileSide;
  const int top = tile_y * kTileSide;
  const int columns = std::min(int{kTileSide}, planes.frame.format.size.width - left);
  const int rows = std::min(int{kTileSide}, planes.frame.format.size.height - top);
  const int tile = planes.tile_index(tile_x, tile_y);
  TileJudge<Sample> judge(rule, exposure, planes.variance_q8[tile]);
  for (int row = 0; row < rows; ++row) {
    const Sample* values = planes.frame.template row<Sample>(top + row);
    Sample* background = planes.background_row(top + row);
    for (int x = left; x < left + columns; ++x) {
      background[x] = judge.judge(values[x], background[x], tile_bit(x - left, row),
                                  row_dither(rule.frame, top + row) + x * kDitherStride);
    }
  }
  planes.finish_tile(rule, tile, judge.lit(), judge.peaks(), judge.mean_square_q8(columns * rows));
}

template <class Sample>
constexpr bool is_near_a_peak(const MotionPlanes<Sample>& planes, int tile_x, int tile_y) {
  TileBits any = 0;
  for (int y = std::max(tile_y - 1, 0); y <= std::min(tile_y + 1, planes.tiles.height - 1); ++y) {
    for (int x = std::max(tile_x - 1, 0); x <= std::min(tile_x + 1, planes.tiles.width - 1); ++x) {
      any |= planes.peaks[planes.tile_index(x, y)];
    }
  }
  return any != 0;
}

// Writes one LitPixel for each lit bit of the tile.
template <class Sample>
VOXWATCH_HOST_DEVICE void list_lit_pixels(const MotionPlanes<Sample>& planes, const MotionRule& rule,
                                          const ExposureShift& exposure, int tile_x, int tile_y,
                                          LitPixel* out) {
  const int tile = planes.tile_index(tile_x, tile_y);
  TileBits peaks = planes.peaks[tile];
  int bit = 0;
  for (TileBits lit = planes.lit[tile]; lit != 0; lit >>= 1, peaks >>= 1, ++bit) {
    if ((lit & 1) == 0) continue;
    const int x = tile_x * kTileSide + bit / kTileSide;
    const int y = tile_y * kTileSide + bit % kTileSide;
    const int expected_q4 = exposure.expected_q4(planes.background_row(y)[x], rule.max_q4());
    *out++ = {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y), (peaks & 1) != 0,
              planes.frame.template row<Sample>(y)[x] * 16 - expected_q4};
  }
}

constexpr std::uint32_t rounded_mean(std::uint32_t sum, std::uint32_t count) {
  return (sum + count / 2) / count;
}

}  // namespace voxwatch
