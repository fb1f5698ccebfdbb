// Cuts curves into pieces that each tell about as much. What tells is change that could not be foreseen: a
// straight or gently bent path can be matched with any other by chance, however long it is. Any thread.
#pragma once

#include <span>
#include <vector>

#include "core/calibration/curve.h"

namespace voxwatch::calibration {

inline constexpr std::size_t kMostPieces = 28;
inline constexpr int kLeastSamples = 4;

struct Piece {
  int curve = 0;
  Curve samples;
  double weight = 1;  // of each sample
};

std::vector<Piece> cut_into_pieces(std::span<const Curve> curves, const Range& range);

// The most telling come first. Later rounds keep to one stretch of time, over which the clocks drift less.
std::vector<Piece> choose_pieces(std::vector<Piece> pieces, int round);

}  // namespace voxwatch::calibration
