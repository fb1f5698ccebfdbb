#include "core/calibration/board_lens.h"

#include <algorithm>
#include <format>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/objdetect/charuco_detector.hpp>

#include "core/calibration/curve.h"
#include "core/calibration/footage_reader.h"
#include "core/calibration/quantile.h"
#include "core/capture/live_source.h"
#include "core/files/words.h"
#include "core/geometry/camera_axes.h"
#include "core/site/scaled_camera.h"

namespace voxwatch::calibration {
namespace {

constexpr std::size_t kLeastViews = 6;
constexpr std::size_t kMostViews = 60;
constexpr std::size_t kLeastCorners = 8;
constexpr double kMostFramesSearched = 200;

struct BoardView {
  std::vector<cv::Point3f> corners;
  std::vector<cv::Point2f> pixels;
};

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

// Throws cv::Exception where the views fix no lens.
void scale_views(std::span<BoardView> views, PictureSize from, PictureSize to) {
  for (BoardView& view : views) {
    for (cv::Point2f& pixel : view.pixels) {
      const Vec2 scaled = scaled_pixel({pixel.x, pixel.y}, from, to);
      pixel = {static_cast<float>(scaled.x), static_cast<float>(scaled.y)};
    }
  }
}

Intrinsics fit_lens(std::span<const BoardView> views, PictureSize size, LensModel model) {
  std::vector<std::vector<cv::Point3f>> corners;
  std::vector<std::vector<cv::Point2f>> pixels;
  for (const BoardView& view : views) {
    corners.push_back(view.corners);
    pixels.push_back(view.pixels);
  }
  cv::Mat matrix, terms;
  Intrinsics lens{.size = size, .extras = {model}};
  const auto term = [&](int i) { return terms.at<double>(i); };
  if (model == LensModel::kFisheye) {
    cv::fisheye::calibrate(
        corners, pixels, {size.width, size.height}, matrix, terms, cv::noArray(), cv::noArray(),
        cv::fisheye::CALIB_RECOMPUTE_EXTRINSIC | cv::fisheye::CALIB_FIX_SKEW | cv::fisheye::CALIB_FIX_K4);
    lens.distortion = {term(0), term(1), 0, 0, term(2)};
  } else {
    const bool rational = model == LensModel::kRational;
    cv::calibrateCamera(corners, pixels, {size.width, size.height}, matrix, terms, cv::noArray(),
                        cv::noArray(), cv::CALIB_USE_LU | (rational ? cv::CALIB_RATIONAL_MODEL : 0));
    lens.distortion = {term(0), term(1), term(2), term(3), term(4)};
    if (rational) lens.extras = {model, term(5), term(6), term(7)};
  }
  lens.focal_px = {matrix.at<double>(0, 0), matrix.at<double>(1, 1)};
  lens.centre_px = {matrix.at<double>(0, 2), matrix.at<double>(1, 2)};
  return lens;
}

bool is_plausible(const Intrinsics& lens) {
  const auto [width, height] = lens.size;
  return lens.focal_px.x > 0.1 * width && lens.focal_px.x < 100 * width &&
         lens.focal_px.y > 0.4 * lens.focal_px.x && lens.focal_px.y < 2.5 * lens.focal_px.x &&
         std::abs(lens.centre_px.x / width - 0.5) < 0.5 && std::abs(lens.centre_px.y / height - 0.5) < 0.5;
}

// Through the engine's own lens model, with only the board's pose fitted to the view.
void add_misses(const Intrinsics& lens, const BoardView& view, std::vector<double>& misses_px) {
  const Camera camera(lens, {});
  std::vector<cv::Point3f> corners;
  std::vector<cv::Point2d> plane;
  for (std::size_t i = 0; i < view.pixels.size(); ++i) {
    if (const auto ray = camera.ray({view.pixels[i].x, view.pixels[i].y})) {
      corners.push_back(view.corners[i]);
      plane.emplace_back(ray->x / ray->z, ray->y / ray->z);
    }
  }
  cv::Vec3d turn, shift;
  cv::Matx33d rotation;
  if (plane.size() < kLeastCorners ||
      !cv::solvePnP(corners, plane, cv::Matx33d::eye(), cv::noArray(), turn, shift))
    return;
  cv::Rodrigues(turn, rotation);
  for (std::size_t i = 0; i < view.pixels.size(); ++i) {
    const cv::Vec3d at = rotation * cv::Vec3d(view.corners[i].x, view.corners[i].y, 0) + shift;
    misses_px.push_back(
        norm(camera.lens().pixel({at[0] / at[2], at[1] / at[2]}) - Vec2{view.pixels[i].x, view.pixels[i].y}));
  }
}

double covered_share(std::span<const BoardView> views, PictureSize size) {
  std::vector<cv::Point2f> all, hull;
  for (const BoardView& view : views) all.insert(all.end(), view.pixels.begin(), view.pixels.end());
  cv::convexHull(all, hull);
  return cv::contourArea(hull) / size.width / size.height;
}

CameraReport solve_lens(SiteCamera& camera, std::span<const BoardView> views, PictureSize size) {
  CameraReport report{camera.name, Verdict::kTooFewPoints};
  report.observations = static_cast<int>(views.size());
  if (views.size() < kLeastViews) {
    report.reason = std::format(
        "the board was found in {} different places, and {} are needed; check its count of corners or "
        "squares",
        views.size(), kLeastViews);
    return report;
  }
  report.verdict = Verdict::kPoorFit;
  report.reason =
      "the views fix no lens; keep the board flat and sharp, and tilt it by up to 45 degrees each way";
  std::array<std::vector<BoardView>, 2> halves;
  for (std::size_t i = 0; i < views.size(); ++i) halves[i % 2].push_back(views[i]);
  std::array<Intrinsics, 3> fits;
  std::vector<double> misses_px;
  try {
    fits = {fit_lens(halves[0], size, camera.lens_extras.model),
            fit_lens(halves[1], size, camera.lens_extras.model),
            fit_lens(views, size, camera.lens_extras.model)};
    if (!std::ranges::all_of(fits, is_plausible)) return report;
    for (std::size_t i = 0; i < views.size(); ++i) add_misses(fits[1 - i % 2], views[i], misses_px);
  } catch (const cv::Exception&) {
    return report;
  }
  report.held_out_median_px = median(misses_px);
  report.held_out_p95_px = quantile(misses_px, 0.95);
  const double focal_doubt = std::abs(fits[0].focal_px.x / fits[1].focal_px.x - 1);
  if (misses_px.empty() || !(*report.held_out_median_px < 0.003 * size.width && focal_doubt < 0.15))
    return report;
  report.reason = covered_share(views, size) < 0.5
                      ? "the board covered under half of the picture; take it into the corners"
                  : focal_doubt > 0.02 || *report.held_out_median_px > 0.0007 * size.width
                      ? "the views disagree; move the board more slowly, and tilt it more"
                      : "";
  report.verdict = report.reason.empty() ? Verdict::kGood : Verdict::kWeak;
  report.focal_px = fits[2].focal_px.x;
  camera.set_intrinsics(fits[2]);
  if (camera.camera_from_world) {  // its affine part was the old lens's
    const CameraAxes axes = split_axes(*camera.camera_from_world);
    camera.camera_from_world = joined({axes.rotation, axes.mirrored});
  }
  return report;
}

}  // namespace

Report calibrate_from_board(const Site& site, const Board& board, std::span<const BoardFootage> footage,
                            std::optional<double> duration_s, const Progress& progress) {
  Report report{.method = "board"};
  Site solved = site;
  for (std::size_t i = 0; i < footage.size(); ++i) {
    SiteCamera filming = site.cameras[footage[i].camera];
    if (filming.source != footage[i].source) {
      if (!filming.size && !filming.source.empty()) filming.size = picture_size(filming);
      filming.source = footage[i].source;
      filming.source_place = {"--board-footage"};
      filming.images.clear();
    }
    if (!filming.fps && std::filesystem::is_directory(filming.source)) filming.fps = 1;
    const std::unique_ptr<FrameSource> source = open_footage(filming, duration_s, {.threads = 2});
    if (!source->info().format) {
      throw InputError(filming.source_place,
                       std::format("camera {} needs pictures of the board, not a table; give --board-footage",
                                   in_quotes(filming.name)));
    }
    std::vector<BoardView> views = find_views(*source, board, duration_s, [&](double share) {
      progress((static_cast<double>(i) + share) / static_cast<double>(footage.size()),
               "Finding the board in " + in_quotes(filming.name));
    });
    std::ranges::move(source->take_notices(), std::back_inserter(report.warnings));
    const PictureSize filmed = source->info().format->size;
    const PictureSize size = filming.size.value_or(filmed);
    scale_views(views, filmed, size);
    report.cameras.push_back(solve_lens(solved.cameras[footage[i].camera], views, size));
  }
  if (std::ranges::any_of(report.cameras, &CameraReport::solved)) {
    report.site = std::move(solved);
  } else {
    report.failure = "the board gave no camera a lens";
  }
  return report;
}

}  // namespace voxwatch::calibration
