// Finds a checkerboard or a ChArUco board in footage, by OpenCV. Any thread.
#pragma once

#include <functional>
#include <opencv2/core/types.hpp>
#include <vector>

#include "core/calibration/board_lens.h"
#include "core/capture/frame_source.h"

namespace voxwatch::calibration {

inline constexpr std::size_t kLeastCorners = 8;  // in a view

struct BoardView {
  std::vector<cv::Point3f> corners;
  std::vector<cv::Point2f> pixels;
};

// A few dozen at most, spread over the footage, and no two alike.
std::vector<BoardView> find_views(FrameSource& source, const Board& board, std::optional<double> duration_s,
                                  const std::function<void(double)>& progress);

}  // namespace voxwatch::calibration
