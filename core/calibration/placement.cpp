#include "core/calibration/placement.h"

#include <algorithm>
#include <utility>

#include "core/calibration/bundle.h"
#include "core/calibration/clock_check.h"
#include "core/calibration/minimal_solvers.h"
#include "core/calibration/sightings.h"
#include "core/geometry/quantile.h"

namespace voxwatch::calibration {
namespace {

constexpr double kLeastSupport = 2;
constexpr double kLeastLead = 1.15;
constexpr double kRoughMisfit = 2;   // before lenses and shutters are refined
constexpr double kSoundMiss = 0.01;  // of a spread
constexpr int kMostSettlingPasses = 10;
constexpr double kLeastAgreement = 0.6;
constexpr double kMirrorLead = 1.1;
constexpr double kCertainLead = 2;
constexpr double kFarPx = 1e6;
constexpr double kResumedNoise = 0.0006;  // of the picture's width
constexpr int kRounds = 3;

std::optional<Vec2> on_plane(const Camera& unposed, Vec2 pixel) {
  const std::optional<Vec3> ray = unposed.ray(pixel);
  if (!ray) return std::nullopt;
  return flat(*ray) * (1 / ray->z);
}

// First on the matches that the search gave, then on all that the better geometry brings together.
void settle(Solution& solution, int newcomer) {
  refresh(solution.rig, solution.sightings);
  for (int pass = 0; pass < 2; ++pass) adjust(solution.rig, solution.sightings, Finish::kRough);
  // A clock that runs at another rate matches for a little longer with each pass.
  double before = 0;
  for (int pass = 0; pass < kMostSettlingPasses; ++pass) {
    solution.sightings = gather_sightings(solution.rig);
    adjust(solution.rig, solution.sightings, Finish::kRough);
    const double now = support(solution, newcomer);
    if (now <= 1.05 * std::exchange(before, now)) break;
  }
}

void place_clock(RigCamera& camera, double footage_time_s, double time_s) {
  camera.clock = camera.expected_clock;
  camera.clock.offset_s += time_s - camera.clock.frame_time_s(footage_time_s);
  camera.noise_px = 0.02 * camera.footage->range.spread;
  camera.placed = true;
}

// The offset holds there, whatever the rate.
double middle_of(const Alignment& alignment) {
  std::vector<double> times_s;
  times_s.reserve(alignment.matches.size());
  for (const CurveMatch& match : alignment.matches) times_s.push_back(match.from_s);
  return median(times_s);
}

// Gives the median miss in pixels, of the best among the focal lengths that the camera may have.
double resect(RigCamera& camera, std::span<const Vec2> pixels, std::span<const Vec3> points) {
  const Intrinsics start = camera.lens;
  double least_px = std::numeric_limits<double>::infinity();
  for (const double zoom : {1.0, 0.7, 1.4, 0.5, 2.0, 3.0, 4.5, 7.0}) {
    Intrinsics lens = start;
    lens.focal_px = lens.focal_px * zoom;
    const Camera unposed(lens, {{}, camera.axes});
    std::vector<Vec2> image;
    std::vector<Vec3> world;
    for (std::size_t i = 0; i < pixels.size(); i += 1 + pixels.size() / 200) {
      if (const auto point = on_plane(unposed, pixels[i])) {
        image.push_back(*point);
        world.push_back(points[i]);
      }
    }
    if (const auto pose =
            absolute_pose(image, world, 0.15 * camera.footage->range.spread / lens.focal_px.x)) {
      const Camera posed = unposed.moved_to({pose->position, camera.axes * pose->camera_from_world});
      std::vector<double> misses_px;
      misses_px.reserve(pixels.size());
      for (std::size_t i = 0; i < pixels.size(); ++i) {
        misses_px.push_back(norm(posed.project(points[i]).value_or(Vec2{kFarPx, kFarPx}) - pixels[i]));
      }
      if (const double miss_px = median(misses_px); miss_px < 0.95 * least_px) {
        least_px = miss_px;
        camera.lens = lens;
        camera.pose = posed.pose();
      }
    }
    if (camera.trust != LensTrust::kGuessed) break;
  }
  return least_px;
}

// Some formats squeeze a wide picture into fewer columns, or stretch it over more.
double resect_with_any_pixels(RigCamera& camera, std::span<const Vec2> pixels, std::span<const Vec3> points) {
  const RigCamera start = camera;
  const double square_px = resect(camera, pixels, points);
  if (camera.trust != LensTrust::kGuessed || square_px < kSoundMiss * camera.footage->range.spread)
    return square_px;
  double least_px = square_px;
  for (const double stretch : {0.75, 4.0 / 3}) {
    RigCamera trial = start;
    trial.lens.focal_px.x *= stretch;
    if (const double miss_px = resect(trial, pixels, points); miss_px < std::min(0.6 * square_px, least_px)) {
      least_px = miss_px;
      camera = trial;
    }
  }
  return least_px;
}

struct Trial {
  Solution solution;
  double miss_px = 0;  // of the first pose
};

Trial try_pose(Solution solution, int index, const Footage& footage, const Alignment& alignment) {
  RigCamera& camera = solution.rig.cameras[index];
  if (&footage != camera.footage) {
    camera.footage = &footage;
    camera.lens.centre_px.x = footage.size.width - 1 - camera.lens.centre_px.x;
    camera.lens.distortion[3] *= -1;
    camera.lens.extras.skew_px *= -1;
    camera.expected_lens = camera.lens;
  }
  place_clock(camera, middle_of(alignment), middle_of(alignment) + alignment.offset_s);
  std::vector<Vec2> pixels;
  std::vector<Vec3> points;
  for (Sighting& sighting : solution.sightings) {
    const double seen_s = sighting.time_s - alignment.offset_s;
    for (const CurveMatch& match : alignment.matches) {
      if (match.target != sighting.path || seen_s < match.from_s || seen_s > match.until_s) continue;
      const auto glimpse = solution.rig.glimpse(index, match.probe, sighting.time_s);
      if (!glimpse) continue;
      sighting.views.push_back({index, match.probe, *glimpse});
      if (sighting.weight < 0.2) break;
      pixels.push_back(glimpse->pixel);
      points.push_back(sighting.position);
      break;
    }
  }
  const double miss_px = resect_with_any_pixels(camera, pixels, points);
  camera.noise_px = std::max(camera.noise_px, std::min(miss_px, footage.range.spread));
  return {std::move(solution), miss_px};
}

// Grows with the way that is explained, and with how closely.
double merit(const Solution& solution, int camera) {
  return support(solution, camera) * std::log(1 + 2 * kRoughMisfit / misfit(solution, camera));
}

bool is_sound(const Solution& solution) {
  return std::ranges::all_of(solution.rig.placed(), [&](int camera) {
    return misfit(solution, camera) < kRoughMisfit && support(solution, camera) > kLeastSupport;
  });
}

Verdict add_at(Solution& solution, int index, const Alignment& alignment) {
  const Footage& footage = *solution.rig.cameras[index].footage;
  const Footage flipped = mirrored(footage);
  Trial plain = try_pose(solution, index, footage, alignment);
  Trial mirror = try_pose(solution, index, flipped, alignment);
  const double worth_px = std::min(3 * std::min(plain.miss_px, mirror.miss_px), 0.5 * footage.range.spread);
  const auto settled_merit = [&](Trial& trial) {
    if (!(trial.miss_px <= worth_px)) return 0.0;
    settle(trial.solution, index);
    if (alignment.lead < kCertainLead &&
        (misfit(trial.solution, index) > 1 || agreement(trial.solution, index) < kLeastAgreement)) {
      return 0.0;
    }
    return is_sound(trial.solution) ? merit(trial.solution, index) : 0;
  };
  const double plain_merit = settled_merit(plain), mirror_merit = settled_merit(mirror);
  if (mirror_merit > kMirrorLead * plain_merit) return Verdict::kMirrored;
  if (plain.miss_px <= worth_px && slipped_share(plain.solution.rig, index) > kUnsteadyShare) {
    return Verdict::kUnsteadyClock;
  }
  if (plain_merit == 0) return alignment.lead > kCertainLead ? Verdict::kPoorFit : Verdict::kNoSharedView;
  solution = std::move(plain.solution);
  return Verdict::kGood;
}

}  // namespace

double misfit(const Solution& solution, int camera) {
  const std::vector<double> residuals = residuals_px(solution.rig, solution.sightings)[camera];
  if (residuals.empty()) return std::numeric_limits<double>::infinity();
  const Footage& footage = *solution.rig.cameras[camera].footage;
  return (median(residuals) + 1e-3) / std::max(kSoundMiss * footage.range.spread, 1.5 * footage.jitter_px);
}

double support(const Solution& solution, int camera) {
  double speeds = 0;
  for (const Sighting& sighting : solution.sightings) {
    for (const View& view : sighting.views) speeds += view.camera == camera ? norm(view.glimpse.velocity) : 0;
  }
  return speeds * instant_step_s(solution.rig) / solution.rig.cameras[camera].footage->range.spread;
}

double agreement(const Solution& solution, int index) {
  Rig others = solution.rig;
  others.cameras[index].placed = false;
  const RigCamera& camera = solution.rig.cameras[index];
  const Camera model(camera.lens, camera.pose);
  const double near_px = kSoundMiss * kRoughMisfit * camera.footage->range.spread + camera.noise_px;
  double due = 0, seen = 0;
  for (const Sighting& sighting : gather_sightings(others)) {
    const std::optional<Vec2> pixel = model.project(sighting.position);
    if (!pixel || !model.in_picture(*pixel)) continue;
    std::optional<double> least_px;
    for (const Curve& trail : camera.footage->trails) {
      if (const auto point = point_on(trail, camera.footage_time_s(sighting.time_s, pixel->y)))
        least_px = std::min(least_px.value_or(kFarPx), norm(flat(*point) - *pixel));
    }
    if (least_px) due += sighting.weight;
    if (least_px && *least_px < near_px) seen += sighting.weight;
  }
  return due > 0 ? seen / due : 0;
}

std::optional<Solution> resume_rig(Rig rig) {
  for (RigCamera& camera : rig.cameras) {
    camera.placed = camera.expected_pose && !camera.footage->trails.empty();
    if (!camera.placed) continue;
    camera.pose = *camera.expected_pose;
    camera.clock = camera.expected_clock;
    camera.noise_px = kResumedNoise * camera.lens.size.width;
  }
  // A camera that no longer fits has bent the rest, so they start again without it.
  while (rig.placed().size() >= 3) {
    rig.anchor = rig.placed().front();
    Solution solution{rig};
    settle(solution, rig.anchor);
    std::pair<double, int> worst{kLeastAgreement, -1};
    for (const int camera : rig.placed()) worst = std::min(worst, {agreement(solution, camera), camera});
    if (worst.second < 0) return is_sound(solution) ? std::optional(std::move(solution)) : std::nullopt;
    rig.cameras[worst.second].placed = false;
  }
  return std::nullopt;
}

std::optional<Solution> start_rig(Rig rig, int first, int second, const Alignment& alignment) {
  if (alignment.lead < kLeastLead) return std::nullopt;
  RigCamera &one = rig.cameras[first], &other = rig.cameras[second];
  const double middle_s = middle_of(alignment);
  rig.anchor = first;
  place_clock(one, middle_s, middle_s);
  place_clock(other, middle_s + alignment.offset_s, middle_s);
  const std::vector<Camera> unposed = rig.models();
  std::vector<Sighting> sightings;
  std::vector<Vec2> here, there;
  for (const CurveMatch& match : alignment.matches) {
    for (const CurvePoint& point :
         strides_of(one.footage->trails[match.probe], 0.05 * one.footage->range.spread)) {
      if (point.time_s < match.from_s || point.time_s > match.until_s) continue;
      const auto a = rig.glimpse(first, match.probe, point.time_s),
                 b = rig.glimpse(second, match.target, point.time_s);
      const auto plane_a = a ? on_plane(unposed[first], a->pixel) : std::nullopt;
      const auto plane_b = b ? on_plane(unposed[second], b->pixel) : std::nullopt;
      if (!plane_a || !plane_b) continue;
      here.push_back(*plane_a);
      there.push_back(*plane_b);
      sightings.emplace_back(point.time_s).views = {{first, match.probe, *a}, {second, match.target, *b}};
    }
  }
  const std::optional<Pose> pose = relative_pose(here, there);
  if (!pose) return std::nullopt;
  other.pose = {pose->position, other.axes * pose->camera_from_world};
  Solution solution{std::move(rig), std::move(sightings)};
  settle(solution, second);
  if (!is_sound(solution)) return std::nullopt;
  return solution;
}

Verdict add_camera(Solution& solution, int camera) {
  solution.sightings = gather_sightings(solution.rig);
  const std::vector<Curve> paths = paths_of(solution.sightings);
  Verdict verdict = Verdict::kNoSharedView;
  for (int round = 0; round < kRounds; ++round) {
    // The first round is hasty, so only a clear match in it is believed.
    const double least_lead = round == 0 ? kClearLead : kLeastLead;
    const std::vector<Alignment> alignments = search_offsets(solution.rig.cameras[camera].footage->trails,
                                                             paths, Relation::kPictureAndSpace, round);
    for (const Alignment& alignment : alignments) {
      if (alignment.lead < least_lead || alignment.evidence < 0.6 * alignments.front().evidence) break;
      const Verdict found = add_at(solution, camera, alignment);
      if (found == Verdict::kPoorFit) verdict = found;
      if (found != Verdict::kPoorFit && found != Verdict::kNoSharedView) return found;
    }
    if (alignments.empty() || alignments.front().exhaustive) break;
  }
  return verdict;
}

}  // namespace voxwatch::calibration
