// The loops over pixels, compiled by Highway for each instruction set and chosen at run time.
// Each call works on rows of its own, so that threads can share a picture.
#pragma once

#include <cstdint>
#include <string>

#include "kernels/common/motion_planes.h"

namespace voxwatch::cpu {

// The one in use, such as "AVX2".
std::string instruction_set();

// Judges and learns one row of tiles. Returns whether it holds a peak.
bool judge_tile_row(const MotionPlanes<std::uint8_t>& planes, const MotionRule& rule,
                    const ExposureShift& exposure, int tile_y);
bool judge_tile_row(const MotionPlanes<std::uint16_t>& planes, const MotionRule& rule,
                    const ExposureShift& exposure, int tile_y);

// Row y of the binned picture, at the picture's depth, as far as whole vectors reach. Returns how many pixels
// it wrote: none unless the factor is 2 or 4.
int bin_row_quickly(PictureView picture, int factor, int y, void* out);

// Adds up `rows` rows from `top` on, column by column, for the columns from `left` to `left + columns`.
void sum_rows(PictureView picture, int top, int rows, int left, int columns, std::uint32_t* sums);

}  // namespace voxwatch::cpu
