#include "core/calibration/board_lens.h"

#include <algorithm>
#include <format>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "core/calibration/board_views.h"
#include "core/calibration/curve.h"
#include "core/calibration/footage_reader.h"
#include "core/capture/live_source.h"
#include "core/files/words.h"
#include "core/geometry/camera_axes.h"
#include "core/geometry/quantile.h"
#include "core/site/scaled_camera.h"

namespace voxwatch::calibration {
namespace {

constexpr std::size_t kLeastViews = 6;

void scale_views(std::span<BoardView> views, PictureSize from, PictureSize to) {
  for (BoardView& view : views) {
    for (cv::Point2f& pixel : view.pixels) {
      const Vec2 scaled = scaled_pixel({pixel.x, pixel.y}, from, to);
      pixel = {static_cast<float>(scaled.x), static_cast<float>(scaled.y)};
    }
  }
}

// Throws cv::Exception where the views fix no lens.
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
