#include "core/calibration/board_views.h"

#include <algorithm>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/charuco_detector.hpp>

#include "core/capture/live_source.h"
#include "core/geometry/quantile.h"

namespace voxwatch::calibration {
namespace {

constexpr std::size_t kMostViews = 60;
constexpr double kMostFramesSearched = 200;

// How well a plane explains the view, as a median in pixels. It tells a board's layouts apart.
double flatness_px(const BoardView& view) {
  std::vector<cv::Point2f> plane, mapped;
  for (const cv::Point3f& corner : view.corners) plane.emplace_back(corner.x, corner.y);
  const cv::Mat homography = cv::findHomography(plane, view.pixels);
  if (homography.empty()) return std::numeric_limits<double>::infinity();
  cv::perspectiveTransform(plane, mapped, homography);
  std::vector<double> misses;
  misses.reserve(mapped.size());
  for (std::size_t i = 0; i < mapped.size(); ++i) misses.push_back(cv::norm(mapped[i] - view.pixels[i]));
  return median(misses);
}

class CornerFinder {
 public:
  explicit CornerFinder(const Board& board) : board_(board) {
    if (!board.charuco) return;
    // Each of the smaller dictionaries is the start of the largest of its kind.
    using namespace cv::aruco;
    for (const auto name : {DICT_4X4_1000, DICT_5X5_1000, DICT_6X6_1000, DICT_7X7_1000, DICT_ARUCO_ORIGINAL,
                            DICT_APRILTAG_36h11}) {
      for (int layout = 0; layout < 4; ++layout) {
        const cv::Size squares =
            layout < 2 ? cv::Size(board.columns, board.rows) : cv::Size(board.rows, board.columns);
        if (layout % 2 == 1 && squares.height % 2 == 1)
          continue;  // the old pattern differs only with even rows
        CharucoBoard pattern(squares, 1, 0.7F, getPredefinedDictionary(name));
        pattern.setLegacyPattern(layout % 2 == 1);
        detectors_.emplace_back(pattern);
      }
    }
  }

  std::optional<BoardView> find(const cv::Mat& grey) {
    return board_.charuco ? find_charuco(grey) : find_checkers(grey);
  }

 private:
  std::optional<BoardView> find_checkers(const cv::Mat& grey) const {
    BoardView view;
    if (!cv::findChessboardCorners(
            grey, {board_.columns, board_.rows}, view.pixels,
            cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE | cv::CALIB_CB_FAST_CHECK)) {
      return std::nullopt;
    }
    double square_px = grey.cols;
    for (int i = 0; i < std::ssize(view.pixels); ++i) {
      view.corners.emplace_back(i % board_.columns, i / board_.columns, 0);
      if (i > 0) square_px = std::min(square_px, cv::norm(view.pixels[i] - view.pixels[i - 1]));
      if (i >= board_.columns)
        square_px = std::min(square_px, cv::norm(view.pixels[i] - view.pixels[i - board_.columns]));
    }
    const int reach = std::clamp(static_cast<int>(square_px / 3), 2, 15);
    cv::cornerSubPix(grey, view.pixels, {reach, reach}, {-1, -1},
                     {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 40, 0.005});
    return view;
  }

  // The first clear view settles the dictionary and the layout.
  std::optional<BoardView> find_charuco(const cv::Mat& grey) {
    BoardView best;
    std::size_t chosen = 0;
    for (std::size_t i = 0; i < detectors_.size(); ++i) {
      BoardView view;
      std::vector<int> ids;
      detectors_[i].detectBoard(grey, view.pixels, ids);
      if (ids.size() < std::max(kLeastCorners, best.pixels.size() + 1)) continue;
      if (detectors_[i].getBoard().checkCharucoCornersCollinear(ids)) continue;
      const std::vector<cv::Point3f> corners = detectors_[i].getBoard().getChessboardCorners();
      for (const int id : ids) view.corners.push_back(corners[id]);
      if (!(flatness_px(view) < 0.02 * grey.cols)) continue;
      best = std::move(view);
      chosen = i;
    }
    if (best.pixels.empty()) return std::nullopt;
    if (2 * std::ssize(best.pixels) > (board_.columns - 1) * (board_.rows - 1))
      detectors_ = {detectors_[chosen]};
    return best;
  }

  Board board_;
  std::vector<cv::aruco::CharucoDetector> detectors_;
};

cv::Mat grey_of(const Picture& picture) {
  const auto [width, height] = picture.format.size;
  cv::Mat grey(height, width, picture.format.bits > 8 ? CV_16U : CV_8U, picture.pixels.get());
  if (picture.format.bits > 8) cv::normalize(grey.clone(), grey, 0, 255, cv::NORM_MINMAX, CV_8U);
  return grey;
}

// A board that is held still would otherwise count many times.
bool is_new(const BoardView& view, std::span<const BoardView> views, int width) {
  return std::ranges::none_of(views, [&](const BoardView& other) {
    return cv::norm(view.pixels.front() - other.pixels.front()) +
               cv::norm(view.pixels.back() - other.pixels.back()) <
           0.02 * width;
  });
}

}  // namespace

std::vector<BoardView> find_views(FrameSource& source, const Board& board, std::optional<double> duration_s,
                                  const std::function<void(double)>& progress) {
  const SourceInfo info = source.info();
  const double length_s = std::min(duration_s.value_or(kMaxTimeS),
                                   info.last_time_s.value_or(duration_s.value_or(0)) - info.first_time_s);
  CornerFinder finder(board);
  PicturePool pool(*info.format, 2);
  std::vector<BoardView> views;
  double due_s = 0;
  while (const std::optional<Frame> frame = await_frame(source, &pool)) {
    const double read_s = frame->source_time_s - info.first_time_s;
    if (duration_s && read_s > *duration_s) break;
    if (read_s < due_s) continue;
    due_s = read_s + length_s / kMostFramesSearched;
    progress(length_s > 0 ? std::min(read_s / length_s, 1.0) : 0);
    std::optional<BoardView> view = finder.find(grey_of(frame->picture));
    if (view && is_new(*view, views, info.format->size.width)) views.push_back(std::move(*view));
  }
  if (views.size() <= kMostViews) return views;
  std::vector<BoardView> spread;
  spread.reserve(kMostViews);
  for (std::size_t i = 0; i < kMostViews; ++i) spread.push_back(views[i * views.size() / kMostViews]);
  return spread;
}

}  // namespace voxwatch::calibration
