#include "core/calibration/held_out.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <format>
#include <numbers>

#include "core/calibration/bundle.h"
#include "core/files/words.h"
#include "core/geometry/camera_axes.h"
#include "core/geometry/quantile.h"
#include "core/geometry/rotation.h"

namespace voxwatch::calibration {
namespace {

constexpr double kWeakAimDeg = 0.5;
constexpr double kDivergedAimDeg = 3;
constexpr double kWeakSupport = 5;

std::array<std::vector<Sighting>, 2> halves_of(const Solution& solution) {
  const Range& range = solution.rig.cameras[solution.rig.anchor].footage->range;
  const double stretch_s = 0.5 * range.spread / range.speed;
  std::array<std::vector<Sighting>, 2> halves;
  for (const Sighting& sighting : solution.sightings) {
    halves[(std::llround(sighting.time_s / stretch_s) + sighting.path) & 1].push_back(sighting);
  }
  return halves;
}

// Half of how far the two fits differ about its aim, relative to the other cameras.
double aim_uncertainty_deg(const std::array<Rig, 2>& fits, int camera) {
  std::vector<double> angles;
  for (const int other : fits[0].placed()) {
    const auto relative = [&](const Rig& rig) {
      return split_axes(rig.cameras[camera].pose.camera_from_world).rotation *
             split_axes(rig.cameras[other].pose.camera_from_world).rotation.transposed();
    };
    if (other != camera) angles.push_back(norm(turn_of(relative(fits[0]) * relative(fits[1]).transposed())));
  }
  return median(angles) * 90 / std::numbers::pi;
}

// Judged by its rays, since a false solve can bend a line in space into any shape.
bool saw_one_line(const Solution& solution, int index) {
  const Camera unposed(solution.rig.cameras[index].expected_lens, {});
  std::vector<Curve> seen(1);
  for (const Sighting& sighting : solution.sightings) {
    for (const View& view : sighting.views) {
      const std::optional<Vec3> ray = view.camera == index ? unposed.ray(view.glimpse.pixel) : std::nullopt;
      if (ray) seen[0].push_back({static_cast<double>(seen[0].size()), *ray * (1 / ray->z)});
    }
  }
  const Range range = range_of(seen);
  std::vector<Vec3> points;
  for (const CurvePoint& point : strides_of(seen[0], 0.1 * range.spread)) points.push_back(point.at);
  Vec3 mean;
  for (const Vec3 point : points) mean = mean + point * (1.0 / static_cast<double>(points.size()));
  Vec3 axis{0.6, 0.5, 0.4};
  for (int pass = 0; pass < 10; ++pass) {
    Vec3 next;
    for (const Vec3 point : points) next = next + (point - mean) * dot(point - mean, axis);
    axis = normalised(next);
  }
  std::vector<double> distances;
  distances.reserve(points.size());
  for (const Vec3 point : points) distances.push_back(norm(cross(point - mean, axis)));
  return !(quantile(distances, 0.9) > 0.05 * range.spread);
}

std::string weakness(const Solution& solution, int index, const CameraReport& report) {
  const RigCamera& camera = solution.rig.cameras[index];
  const std::vector<int> placed = solution.rig.placed();
  if (placed.size() == 2) {
    const RigCamera& other = solution.rig.cameras[placed[0] + placed[1] - index];
    if (dot(camera.pose.camera_from_world.rows[1], other.pose.camera_from_world.rows[1]) < -0.3) {
      return "the two cameras are upside down to each other; if that is not so, one is mirrored";
    }
    if (camera.trust == LensTrust::kGuessed) {
      return "two cameras can hardly tell their focal lengths, so shapes may be stretched; add a third, or "
             "give the lenses";
    }
  }
  if (*report.held_out_median_px > std::max(0.0015 * camera.lens.size.width, 2 * camera.footage->jitter_px)) {
    return "its rays miss by much; check that it stood still, and kept its zoom, focus and stabiliser fixed";
  }
  // Two halves of a short flight may agree by chance, so less is allowed them.
  const double most_deg = kWeakAimDeg * std::min(1.0, std::pow(support(solution, index) / kWeakSupport, 2));
  if (*report.aim_uncertainty_deg > most_deg) {
    return "it shares too little with the others; fly through more of its picture, near and far";
  }
  return "";
}

bool has_diverged(const RigCamera& camera, const CameraReport& report) {
  const double zoom = camera.lens.focal_px.x / camera.expected_lens.focal_px.x;
  const double most_zoom = camera.trust == LensTrust::kGuessed ? 30 : 1.3;
  return report.observations == 0 || !(*report.aim_uncertainty_deg < kDivergedAimDeg) ||
         !(*report.held_out_median_px <
           std::max(0.02 * camera.footage->range.spread, 3 * camera.footage->jitter_px)) ||
         !(zoom < most_zoom && zoom > 1 / most_zoom) ||
         !(std::abs(camera.clock.rate / camera.expected_clock.rate - 1) < 0.1);
}

}  // namespace

std::optional<std::string> judge(const Solution& solution, std::span<CameraReport> cameras) {
  const std::array<std::vector<Sighting>, 2> halves = halves_of(solution);
  std::array<Rig, 2> fits{solution.rig, solution.rig};
  std::array<std::vector<std::vector<double>>, 2> residuals;
  tbb::parallel_for(0, 2, [&](int half) {
    std::vector<Sighting> seen = halves[half], unseen = halves[1 - half];
    adjust(fits[half], seen, Finish::kFine);
    refresh(fits[half], unseen);
    residuals[half] = residuals_px(fits[half], unseen);
  });
  std::optional<std::string> failure;
  for (const int index : solution.rig.placed()) {
    std::vector<double> both = residuals[0][index];
    both.insert(both.end(), residuals[1][index].begin(), residuals[1][index].end());
    CameraReport& report = cameras[index];
    report.observations = static_cast<int>(both.size());
    report.held_out_median_px = median(both);
    report.held_out_p95_px = quantile(both, 0.95);
    report.aim_uncertainty_deg = aim_uncertainty_deg(fits, index);
    report.focal_px = solution.rig.cameras[index].lens.focal_px.x;
    report.reason = weakness(solution, index, report);
    report.verdict = report.reason.empty() ? Verdict::kGood : Verdict::kWeak;
    if (!has_diverged(solution.rig.cameras[index], report)) continue;
    report.verdict = Verdict::kPoorFit;
    report.reason =
        "its solve diverged; check the lens that the site gives it, and fly through more of its picture";
    failure = std::format("the solve of {} diverged", in_quotes(report.name));
  }
  // Any camera could be turned about such a line with no change to what it sees.
  if (std::ranges::all_of(solution.rig.placed(), [&](int index) { return saw_one_line(solution, index); })) {
    return "all that the cameras saw together lies on one line, which fixes no pose; fly curves, at several "
           "heights";
  }
  return failure;
}

}  // namespace voxwatch::calibration
