// A sensor's Gaussian noise, at the speed of an addition. Each run of pixels is the sum of two runs from two
// large tables, at offsets drawn afresh, so that no two runs of any frame or camera are likely to be alike.
// One thread for each set of dice.
#pragma once

#include <span>

#include "core/simulation/dice.h"

namespace voxwatch {

void add_pixel_noise(std::span<float> levels, float sigma, Dice& dice);

}  // namespace voxwatch
