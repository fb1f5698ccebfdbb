#include "core/calibration/bundle.h"

#include <ceres/dynamic_numeric_diff_cost_function.h>
#include <ceres/loss_function.h>
#include <ceres/problem.h>
#include <ceres/sized_cost_function.h>
#include <ceres/solver.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <numeric>

#include "core/geometry/quantile.h"
#include "core/geometry/rotation.h"

namespace voxwatch::calibration {
namespace {

// A camera's unknowns are changes to what it was before the adjustment.
enum Unknown : int {
  kTurn = 0,
  kMove = 3,
  kDelay = 6,
  kRate,
  kReadout,
  kFocal,
  kAspect,
  kCentreX,
  kCentreY,
  kK1,
  kK2,
  kK3,
  kCount
};
using Changes = std::array<double, kCount>;

// Neighbouring sightings share much of their error, so each counts for less against what was expected.
constexpr double kSharedError = 3;
constexpr double kFree = 1e6;

constexpr double kRoughSample = 250;  // sightings for each camera
constexpr double kFineSample = 2000;
constexpr double kOwnNoise = 0.85;
constexpr double kOutlierNoises = 2.5;

// How far a clock or a lens is taken to be from what was expected.
constexpr double kRateDoubt = 5e-3;
constexpr double kReadoutDoubtS = 0.02;
constexpr double kAspectDoubt = 0.001;
constexpr double kStretchDoubt = 1.5;
constexpr double kGivenFocalDoubt = 0.03;
constexpr double kGivenTermDoubt = 0.02;
constexpr double kUsualReach = 2;            // the picture's width, in focal lengths, up to which they hold
constexpr double kGivenCentreDoubt = 0.004;  // of the picture's width
constexpr double kGuessedFocalDoubt = 0.5;
constexpr double kGuessedTermDoubt = 0.1;
constexpr double kGuessedCentreDoubt = 0.008;

struct Adjustable {
  const RigCamera* before = nullptr;
  double middle_s = 0;  // a change of rate turns about this time, so as not to be a change of offset too
  Changes leeway{};     // the standard deviation of each about what was expected; 0 holds it
  Changes changes{};

  RigCamera changed(const double* by) const {
    RigCamera camera = *before;
    camera.pose.camera_from_world =
        camera.pose.camera_from_world * rotation_about({by[kTurn], by[kTurn + 1], by[kTurn + 2]});
    camera.pose.position = camera.pose.position + Vec3{by[kMove], by[kMove + 1], by[kMove + 2]};
    camera.clock.offset_s += by[kDelay] - by[kRate] * middle_s - by[kReadout] / 2;
    camera.clock.rate += by[kRate];
    camera.clock.readout_s += by[kReadout];
    camera.lens.focal_px.x *= std::exp(by[kFocal]);
    camera.lens.focal_px.y *= std::exp(by[kFocal] + by[kAspect]);
    camera.lens.centre_px = camera.lens.centre_px + Vec2{by[kCentreX], by[kCentreY]};
    camera.lens.distortion[0] += by[kK1];
    camera.lens.distortion[1] += by[kK2];
    camera.lens.distortion[4] += by[kK3];
    return camera;
  }
};

double aspect_change(const RigCamera& camera) {
  const Vec2 now = camera.lens.focal_px, expected = camera.expected_lens.focal_px;
  return std::log(now.y / now.x * expected.x / expected.y);
}

Changes leeway_of(const Rig& rig, int index, Finish finish) {
  const RigCamera& camera = rig.cameras[index];
  Changes leeway{};
  const bool fine = finish == Finish::kFine;
  if (index != rig.anchor) {
    std::fill_n(leeway.begin(), kDelay + 1, kFree);
    leeway[kRate] = kRateDoubt * camera.expected_clock.rate;
  }
  if (fine) leeway[kReadout] = std::min(kReadoutDoubtS, 0.6 * camera.footage->frame_s);
  if (camera.trust == LensTrust::kKept) return leeway;
  const bool given = camera.trust == LensTrust::kGiven, guessed = camera.trust == LensTrust::kGuessed;
  leeway[kFocal] = guessed ? kGuessedFocalDoubt : kGivenFocalDoubt;
  // In a wide lens, a small change to a term throws the picture's corners far out, where little was seen.
  const double narrowness =
      std::min(1.0, std::pow(kUsualReach * camera.lens.focal_px.x / camera.lens.size.width, 2));
  if (fine || !given) leeway[kK1] = given ? kGivenTermDoubt * narrowness : kGuessedTermDoubt;
  // Pixels are square or else far from it, so the doubt grows with what has been found.
  const double stretch = std::abs(aspect_change(camera));
  if (fine || (guessed && rig.placed().size() > 2))
    leeway[kAspect] = kAspectDoubt + (guessed ? kStretchDoubt * stretch : 0);
  if (!fine) return leeway;
  leeway[kK2] = given ? kGivenTermDoubt * std::pow(narrowness, 2) : kGuessedTermDoubt / 2;
  leeway[kK3] = given ? kGivenTermDoubt * std::pow(narrowness, 3) : kGuessedTermDoubt / 10;
  leeway[kCentreX] = leeway[kCentreY] =
      (given ? kGivenCentreDoubt : kGuessedCentreDoubt) * camera.lens.size.width;
  return leeway;
}

class Expectation : public ceres::SizedCostFunction<kCount, kCount> {
 public:
  explicit Expectation(const Adjustable& camera) : leeway_(camera.leeway) {
    const RigCamera& now = *camera.before;
    const Intrinsics& expected = now.expected_lens;
    strayed_[kRate] = now.clock.rate - now.expected_clock.rate;
    strayed_[kReadout] = now.clock.readout_s - now.expected_clock.readout_s;
    strayed_[kFocal] = std::log(now.lens.focal_px.x / expected.focal_px.x);
    strayed_[kAspect] = aspect_change(now);
    strayed_[kCentreX] = now.lens.centre_px.x - expected.centre_px.x;
    strayed_[kCentreY] = now.lens.centre_px.y - expected.centre_px.y;
    strayed_[kK1] = now.lens.distortion[0] - expected.distortion[0];
    strayed_[kK2] = now.lens.distortion[1] - expected.distortion[1];
    strayed_[kK3] = now.lens.distortion[4] - expected.distortion[4];
  }

  bool Evaluate(const double* const* unknowns, double* residuals, double** jacobians) const override {
    if (jacobians != nullptr) std::fill_n(jacobians[0], kCount * kCount, 0);
    for (int i = 0; i < kCount; ++i) {
      const double weight = leeway_[i] > 0 ? 1 / leeway_[i] : 1;
      residuals[i] = weight * (unknowns[0][i] + (leeway_[i] > 0 ? strayed_[i] : 0));
      if (jacobians != nullptr) jacobians[0][i * kCount + i] = weight;
    }
    return true;
  }

 private:
  Changes leeway_;
  Changes strayed_{};
};

// The trail is taken as straight near the glimpse, which is taken afresh after each adjustment.
class Reprojection : public ceres::SizedCostFunction<2, 3, kCount> {
 public:
  Reprojection(const Adjustable& camera, const Glimpse& glimpse, double time_s)
      : camera_(camera), glimpse_(glimpse), time_s_(time_s) {}

  bool Evaluate(const double* const* unknowns, double* residuals, double** jacobians) const override {
    const RigCamera camera = camera_.changed(unknowns[1]);
    const Mat3& rotation = camera.pose.camera_from_world;
    const Vec3 arm = Vec3{unknowns[0][0], unknowns[0][1], unknowns[0][2]} - camera.pose.position;
    const Vec3 local = rotation * arm;
    // A point that slips behind a camera is an outlier for its loss to deal with, and no reason to stop.
    const double depth = std::max(local.z, 0.05 * norm(local));
    const Vec2 plane = flat(local) * (1 / depth);
    const Lens<double> lens = lens_of(camera.lens);
    const Vec2 pixel = lens.pixel(plane);
    const double seen_s = camera.footage_time_s(time_s_, glimpse_.pixel.y);
    const Vec2 miss = pixel - glimpse_.pixel - glimpse_.velocity * (seen_s - glimpse_.time_s);
    residuals[0] = miss.x;
    residuals[1] = miss.y;
    if (jacobians == nullptr) return true;

    constexpr double kNudge = 1e-7;
    const Vec2 by_x = (lens.pixel({plane.x + kNudge, plane.y}) - pixel) * (1 / kNudge);
    const Vec2 by_y = (lens.pixel({plane.x, plane.y + kNudge}) - pixel) * (1 / kNudge);
    const auto by_term = [&](double Lens<double>::* term) {
      Lens<double> nudged = lens;
      nudged.*term += 1;  // the pixel is linear in it
      return nudged.pixel(plane) - pixel;
    };
    std::array<Vec2, kCount> columns{};
    columns[kDelay] = glimpse_.velocity * (1 / camera.clock.rate);
    columns[kRate] = columns[kDelay] * (seen_s - camera_.middle_s);
    columns[kReadout] = columns[kDelay] * (glimpse_.pixel.y / camera.lens.size.height - 0.5);
    columns[kFocal] = pixel - lens.centre_px;
    columns[kAspect] = {0, columns[kFocal].y};
    columns[kCentreX] = {1, 0};
    columns[kCentreY] = {0, 1};
    columns[kK1] = by_term(&Lens<double>::k1);
    columns[kK2] = by_term(&Lens<double>::k2);
    columns[kK3] = by_term(&Lens<double>::k3);
    const Vec3 turn{unknowns[1][kTurn], unknowns[1][kTurn + 1], unknowns[1][kTurn + 2]};
    int row = 0;
    for (const auto axis : {&Vec2::x, &Vec2::y}) {
      const Vec2 slope{by_x.*axis, by_y.*axis};
      const Vec3 by_local = Vec3{slope.x, slope.y, -dot(slope, plane)} * (1 / depth);
      const Vec3 by_point = rotation.transposed() * by_local;
      const Vec3 by_spin = cross(arm, by_point);
      const Vec3 by_turn = by_spin - cross(by_spin, turn) * 0.5;
      for (int i = 0; i < 3; ++i) {
        jacobians[0][3 * row + i] = by_point[i];
        columns[kTurn + i].*axis = by_turn[i];
        columns[kMove + i].*axis = -by_point[i];
      }
      for (int i = 0; i < kCount; ++i)
        jacobians[1][kCount * row + i] = camera_.leeway[i] > 0 ? columns[i].*axis : 0;
      ++row;
    }
    return true;
  }

 private:
  const Adjustable& camera_;
  Glimpse glimpse_;
  double time_s_;
};

ceres::Solver::Options quiet_options() {
  static std::once_flag silenced;
  std::call_once(silenced, [] { FLAGS_minloglevel = google::GLOG_FATAL; });
  ceres::Solver::Options options;
  options.logging_type = ceres::SILENT;
  return options;
}

// Part of it is pooled: alone, a camera that is trusted more is fitted better, and ends up trusted wholly.
void learn_noise(Rig& rig, std::span<const Sighting> sightings) {
  const std::vector<std::vector<double>> residuals = residuals_px(rig, sightings);
  std::vector<double> angles;
  for (const int index : rig.placed())
    angles.push_back(median(residuals[index]) / rig.cameras[index].lens.focal_px.x);
  const double pooled = std::reduce(angles.begin(), angles.end()) / static_cast<double>(angles.size());
  for (const int index : rig.placed()) {
    if (residuals[index].empty()) continue;
    RigCamera& camera = rig.cameras[index];
    camera.noise_px =
        std::max(0.02, std::lerp(pooled * camera.lens.focal_px.x, median(residuals[index]), kOwnNoise));
  }
}

// Every so many, but more of those in which a camera has few.
std::vector<const Sighting*> sample_of(const Rig& rig, std::span<const Sighting> sightings,
                                       double for_each_camera) {
  std::vector<double> weights(rig.cameras.size()), due(rig.cameras.size());
  for (const Sighting& sighting : sightings) {
    for (const View& view : sighting.views) weights[view.camera] += sighting.weight;
  }
  std::vector<const Sighting*> sample;
  for (const Sighting& sighting : sightings) {
    bool wanted = false;
    for (const View& view : sighting.views) {
      due[view.camera] += for_each_camera / weights[view.camera];
      wanted = wanted || due[view.camera] >= 1;
    }
    if (!wanted) continue;
    for (const View& view : sighting.views) due[view.camera] = 0;
    sample.push_back(&sighting);
  }
  return sample;
}

}  // namespace

void adjust(Rig& rig, std::vector<Sighting>& sightings, Finish finish) {
  if (sightings.empty()) return;
  std::vector<Adjustable> cameras(rig.cameras.size());
  std::deque<ceres::CauchyLoss> cauchy;
  ceres::Problem problem;
  const auto ordering = std::make_shared<ceres::ParameterBlockOrdering>();
  for (const int index : rig.placed()) {
    const RigCamera& camera = rig.cameras[index];
    cameras[index] = {&camera, camera.footage_time_s(sightings[sightings.size() / 2].time_s, 0),
                      leeway_of(rig, index, finish)};
    problem.AddResidualBlock(new Expectation(cameras[index]), nullptr, cameras[index].changes.data());
    ordering->AddElementToGroup(cameras[index].changes.data(), 1);
  }
  for (const RigCamera& camera : rig.cameras) cauchy.emplace_back(kOutlierNoises * camera.noise_px);
  const std::vector<const Sighting*> sample =
      sample_of(rig, sightings, finish == Finish::kFine ? kFineSample : kRoughSample);
  if (sample.empty()) return;
  std::vector<std::array<double, 3>> points(sample.size());
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const Sighting& sighting = *sample[i];
    points[i] = {sighting.position.x, sighting.position.y, sighting.position.z};
    for (const View& view : sighting.views) {
      const double weight = sighting.weight / std::pow(kSharedError * rig.cameras[view.camera].noise_px, 2);
      problem.AddResidualBlock(
          new Reprojection(cameras[view.camera], view.glimpse, sighting.time_s),
          new ceres::ScaledLoss(&cauchy[view.camera], weight, ceres::DO_NOT_TAKE_OWNERSHIP), points[i].data(),
          cameras[view.camera].changes.data());
    }
    ordering->AddElementToGroup(points[i].data(), 0);
  }
  ceres::Solver::Options options = quiet_options();
  options.linear_solver_type = ceres::DENSE_SCHUR;
  options.linear_solver_ordering = ordering;
  options.max_num_iterations = 25;
  options.function_tolerance = finish == Finish::kFine ? 2e-5 : 2e-4;
  options.initial_trust_region_radius = 1e6;
  options.max_trust_region_radius = 1e10;  // the damping is all that holds the scale
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  if (summary.IsSolutionUsable()) {
    for (const int index : rig.placed())
      rig.cameras[index] = cameras[index].changed(cameras[index].changes.data());
  }
  refresh(rig, sightings);
  learn_noise(rig, sightings);
}

double minimise(const Residuals& residuals, std::span<double> unknowns) {
  struct Functor {
    const Residuals& fill;
    std::size_t count;

    bool operator()(const double* const* at, double* out) const {
      std::vector<double> values;
      fill({at[0], count}, values);
      std::ranges::copy(values, out);
      return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
    }
  };
  std::vector<double> first;
  residuals(unknowns, first);
  auto* cost = new ceres::DynamicNumericDiffCostFunction<Functor>(new Functor{residuals, unknowns.size()});
  cost->AddParameterBlock(static_cast<int>(unknowns.size()));
  cost->SetNumResiduals(static_cast<int>(first.size()));
  ceres::Problem problem;
  problem.AddResidualBlock(cost, nullptr, unknowns.data());
  ceres::Solver::Options options = quiet_options();
  options.linear_solver_type = ceres::DENSE_QR;
  options.max_num_iterations = 100;
  options.function_tolerance = 1e-9;
  ceres::Solver::Summary summary;
  ceres::Solve(options, &problem, &summary);
  return summary.IsSolutionUsable() ? 2 * summary.final_cost : std::numeric_limits<double>::infinity();
}

}  // namespace voxwatch::calibration
