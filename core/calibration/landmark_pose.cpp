#include "core/calibration/landmark_pose.h"

#include <algorithm>
#include <format>
#include <numbers>

#include "core/calibration/bundle.h"
#include "core/calibration/minimal_solvers.h"
#include "core/files/words.h"
#include "core/geometry/camera_axes.h"
#include "core/geometry/quantile.h"
#include "core/geometry/rotation.h"

namespace voxwatch::calibration {
namespace {

// Shares of the picture's width.
constexpr double kClickError = 0.002;
constexpr double kPoorMiss = 0.01;

struct Fit {
  Intrinsics lens;
  Pose pose;
  double cost = std::numeric_limits<double>::infinity();
};

Vec2 miss_of(const Lens<double>& lens, const Pose& pose, const Landmark& landmark) {
  const Vec3 local = pose.camera_from_world * (landmark.position - pose.position);
  return lens.pixel(flat(local) * (1 / std::max(local.z, 0.05 * norm(local)))) - landmark.pixel;
}

Fit refined(const Fit& start, std::span<const Landmark> landmarks, bool focal_is_free) {
  const double distance = norm(landmarks.front().position - start.pose.position);
  const double click_px = kClickError * start.lens.size.width;
  const auto changed = [&](std::span<const double> by) {
    Fit fit = start;
    fit.pose.camera_from_world = fit.pose.camera_from_world * rotation_about({by[0], by[1], by[2]});
    fit.pose.position = fit.pose.position + Vec3{by[3], by[4], by[5]} * distance;
    if (focal_is_free) fit.lens.focal_px = fit.lens.focal_px * std::exp(by[6]);
    return fit;
  };
  std::array<double, 7> by{};
  const double cost = minimise(
      [&](std::span<const double> at, std::vector<double>& residuals) {
        const Fit fit = changed(at);
        for (const Landmark& landmark : landmarks) {
          const Vec2 miss = miss_of(lens_of(fit.lens), fit.pose, landmark) * (1 / click_px);
          const double squared = dot(miss, miss) + 1e-12, weight = std::sqrt(std::log1p(squared) / squared);
          residuals.insert(residuals.end(), {miss.x * weight, miss.y * weight});
        }
        residuals.push_back(0.01 * at[6]);
      },
      by);
  Fit fit = changed(by);
  fit.cost = cost;
  return fit;
}

Fit best_fit(const Intrinsics& start, const Mat3& axes, std::span<const Landmark> landmarks,
             bool focal_is_free) {
  Fit best;
  for (const double zoom : {1.0, 0.5, 2.0, 4.0, 8.0}) {
    Intrinsics lens = start;
    lens.focal_px = lens.focal_px * zoom;
    const Camera unposed(lens, {{}, axes});
    std::vector<Vec2> image;
    std::vector<Vec3> world;
    for (const Landmark& landmark : landmarks) {
      if (const auto ray = unposed.ray(landmark.pixel)) {
        image.push_back(flat(*ray) * (1 / ray->z));
        world.push_back(landmark.position);
      }
    }
    for (const double tolerance : {kPoorMiss, 10 * kPoorMiss}) {
      const auto pose = absolute_pose(image, world, tolerance * lens.size.width / lens.focal_px.x);
      if (!pose) continue;
      const Fit fit =
          refined({lens, {pose->position, axes * pose->camera_from_world}}, landmarks, focal_is_free);
      if (fit.cost < best.cost) best = fit;
    }
    if (!focal_is_free) break;
  }
  return best;
}

// Landmarks near one line leave the camera free to swing about it.
bool lie_on_a_line(std::span<const Landmark> landmarks) {
  const Vec3 first = landmarks.front().position;
  const Vec3 axis =
      std::ranges::max(landmarks, {}, [&](const Landmark& one) { return norm(one.position - first); })
          .position -
      first;
  return std::ranges::all_of(landmarks, [&](const Landmark& one) {
    return norm(cross(one.position - first, axis)) <= 0.01 * dot(axis, axis);
  });
}

// Each landmark in turn is measured against the pose from the rest.
void hold_out(const Fit& fit, const std::vector<Landmark>& landmarks, bool focal_is_free,
              CameraReport& report) {
  constexpr std::size_t kMostHeldOut = 50;
  std::vector<double> misses_px;
  double turns = 0;
  for (std::size_t i = 0; i < std::min(landmarks.size(), kMostHeldOut); ++i) {
    std::vector<Landmark> rest = landmarks;
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
    const Fit without = refined(fit, rest, focal_is_free);
    misses_px.push_back(norm(miss_of(lens_of(without.lens), without.pose, landmarks[i])));
    turns += std::pow(norm(turn_of(inverse(fit.pose.camera_from_world) * without.pose.camera_from_world)), 2);
  }
  report.held_out_median_px = median(misses_px);
  report.held_out_p95_px = quantile(misses_px, 0.95);
  report.aim_uncertainty_deg = std::sqrt(turns) * 180 / std::numbers::pi;
  report.focal_px = fit.lens.focal_px.x;
}

CameraReport pose_camera(SiteCamera& camera, const std::vector<Landmark>& landmarks) {
  CameraReport report{camera.name, Verdict::kTooFewPoints};
  report.observations = static_cast<int>(landmarks.size());
  const bool focal_is_free = !camera.focal_px;
  const std::size_t least = focal_is_free ? 6 : 4;
  if (landmarks.size() < least || lie_on_a_line(landmarks)) {
    report.reason = std::format("{}it needs {} landmarks or more, not all on one line",
                                focal_is_free ? "with no focal length, " : "", least);
    return report;
  }
  const Fit fit = best_fit(lens_or_guess(camera, *camera.size), own_axes(camera), landmarks, focal_is_free);
  const auto near = std::ranges::count_if(landmarks, [&](const Landmark& landmark) {
    return std::isfinite(fit.cost) &&
           norm(miss_of(lens_of(fit.lens), fit.pose, landmark)) < kPoorMiss * camera.size->width;
  });
  if (near < std::max<std::ptrdiff_t>(least, std::ssize(landmarks) * 2 / 3)) {
    report.verdict = Verdict::kPoorFit;
    report.reason =
        "no pose explains its landmarks; check their pixels and places, that the axes are right-handed, and "
        "that the picture is not mirrored";
    return report;
  }
  hold_out(fit, landmarks, focal_is_free, report);
  const bool good =
      *report.held_out_median_px < 2 * kClickError * camera.size->width && *report.aim_uncertainty_deg < 0.5;
  report.verdict = good ? Verdict::kGood : Verdict::kWeak;
  if (!good)
    report.reason = "its pose hangs on single landmarks; mark more, all over the picture, near and far";
  camera.set_intrinsics(fit.lens);
  camera.position = fit.pose.position;
  camera.camera_from_world = fit.pose.camera_from_world;
  return report;
}

}  // namespace

Intrinsics lens_or_guess(const SiteCamera& camera, PictureSize size) {
  const double share = camera.lens_extras.model == LensModel::kFisheye ? 0.4 : 0.8;
  const double guess_px = share * std::max(size.width, size.height);
  return {size, camera.focal_px.value_or(Vec2{guess_px, guess_px}),
          camera.centre_px.value_or(Vec2{(size.width - 1) / 2.0, (size.height - 1) / 2.0}), camera.distortion,
          camera.lens_extras};
}

Mat3 own_axes(const SiteCamera& camera) {
  CameraAxes axes = split_axes(camera.camera_from_world.value_or(Mat3::identity()));
  axes.rotation = Mat3::identity();
  return joined(axes);
}

Report calibrate_from_landmarks(const Site& site, const Survey& survey) {
  Report report{.method = "landmarks"};
  Site posed = site;
  for (int index = 0; index < std::ssize(site.cameras); ++index) {
    std::vector<Landmark> own;
    std::ranges::copy_if(survey.landmarks, std::back_inserter(own),
                         [&](const Landmark& one) { return one.camera == index; });
    for (const Landmark& landmark : own) require_in_picture(landmark, *site.cameras[index].size);
    if (!own.empty()) report.cameras.push_back(pose_camera(posed.cameras[index], own));
  }
  if (std::ranges::none_of(report.cameras, &CameraReport::solved)) {
    report.failure = "the landmarks gave no camera a pose";
    return report;
  }
  posed.origin = survey.origin;
  report.site = std::move(posed);
  report.scale = {"landmarks", std::nullopt,
                  "Scale, up and north come from the landmarks. The clocks are as they were."};
  report_landmarks(survey.landmarks, site, report);
  return report;
}

void report_landmarks(std::span<const Landmark> landmarks, const Site& given, Report& report) {
  for (const Landmark& landmark : landmarks) {
    const std::string& name = given.cameras[landmark.camera].name;
    LandmarkResidual& residual = report.landmarks.emplace_back(landmark.name, name, landmark.pixel);
    if (!std::ranges::find(report.cameras, name, &CameraReport::name)->solved()) continue;
    const Camera camera = std::ranges::find(report.site->cameras, name, &SiteCamera::name)->calibrated();
    if (const auto pixel = camera.project(landmark.position))
      residual.residual_px = norm(*pixel - landmark.pixel);
    if (residual.residual_px && *residual.residual_px < kPoorMiss * camera.size().width) continue;
    report.warnings.push_back(std::format("landmark {} does not fit in {}; check its pixel and its place",
                                          in_quotes(landmark.name), in_quotes(name)));
  }
}

}  // namespace voxwatch::calibration
