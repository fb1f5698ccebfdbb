// Finds lenses from footage of a checkerboard or a ChArUco board, by OpenCV. Any thread.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "core/calibration/report.h"

namespace voxwatch::calibration {

struct Board {
  bool charuco = false;
  int columns = 0, rows = 0;  // inner corners of a checkerboard; squares of a ChArUco board
};

struct BoardFootage {
  int camera = 0;
  std::string source;
};

// Changes only the lenses of the cameras that are solved. A camera keeps its lens model.
// Throws InputError where footage cannot be read.
Report calibrate_from_board(const Site& site, const Board& board, std::span<const BoardFootage> footage,
                            std::optional<double> duration_s, const Progress& progress);

}  // namespace voxwatch::calibration
