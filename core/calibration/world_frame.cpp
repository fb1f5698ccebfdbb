#include "core/calibration/world_frame.h"

#include <algorithm>
#include <format>
#include <numbers>
#include <set>

#include "core/calibration/bundle.h"
#include "core/geometry/quantile.h"
#include "core/geometry/rotation.h"

namespace voxwatch::calibration {
namespace {

// Residuals are angles, or lengths over the distance at which the cameras see things.
constexpr double kOutlierAngle = 0.01;
constexpr double kLevelWeight = 0.002;  // enough to settle what a survey leaves open, and no more

void append(std::vector<double>& residuals, Vec3 miss, double weight = 1) {
  const double squared = dot(miss, miss) / (kOutlierAngle * kOutlierAngle) + 1e-12;
  miss = miss * (weight * std::sqrt(std::log1p(squared) / squared));
  residuals.insert(residuals.end(), {miss.x, miss.y, miss.z});
}

double viewing_distance(const Solution& solution) {
  std::vector<double> distances;
  distances.reserve(solution.sightings.size());
  for (const Sighting& sighting : solution.sightings) {
    distances.push_back(
        norm(sighting.position - solution.rig.cameras[sighting.views[0].camera].pose.position));
  }
  return median(distances);
}

// People hold cameras with their rows level, and less surely stand them on level ground, upright.
WorldFrame level_frame(const Solution& solution, double scale) {
  std::vector<Pose> poses;
  for (const int camera : solution.rig.placed()) poses.push_back(solution.rig.cameras[camera].pose);
  Vec3 middle, upright;
  for (const Pose& pose : poses) {
    middle = middle + pose.position * (1.0 / static_cast<double>(poses.size()));
    upright = upright - pose.camera_from_world.rows[1];
  }
  upright = normalised(upright + Vec3{1e-9, 0, 0});
  std::array<double, 3> up{upright.x, upright.y, upright.z};
  const double distance = viewing_distance(solution);
  minimise(
      [&](std::span<const double> at, std::vector<double>& residuals) {
        const Vec3 guess = normalised(Vec3{at[0], at[1], at[2]});
        for (const Pose& pose : poses) {
          residuals.push_back(dot(guess, pose.camera_from_world.rows[0]));
          residuals.push_back(0.3 * dot(guess, pose.position - middle) / distance);
        }
        for (int axis = 0; axis < 3; ++axis) residuals.push_back(0.05 * (at[axis] - upright[axis]));
      },
      up);
  const Vec3 z = normalised(Vec3{up[0], up[1], up[2]});
  const Mat3& first = poses.front().camera_from_world;
  const Vec3 x =
      normalised(cross(norm(cross(first.rows[2], z)) > 0.1 ? first.rows[2] : first.rows[1] * -1, z));
  WorldFrame frame{scale, {{x, cross(z, x), z}}};
  double floor = 0;
  for (const Pose& pose : poses) floor = std::min(floor, dot(pose.position - middle, z));
  frame.shift = frame.point(middle + z * floor) * -1;
  return frame;
}

struct PointTie {
  Vec3 in_rig, in_world;
};

struct RayTie {
  Vec3 from, direction, in_world;
};

struct Ties {
  std::vector<PointTie> points;
  std::vector<RayTie> rays;
  std::vector<PointTie> directions;
};

// Seven unknowns turn, move and scale a frame about a point of the rig.
WorldFrame changed(WorldFrame frame, std::span<const double> by, Vec3 pivot, double distance) {
  const Vec3 held = frame.point(pivot) + Vec3{by[3], by[4], by[5]} * (distance * frame.scale);
  frame.rotation = rotation_about({by[0], by[1], by[2]}) * frame.rotation;
  frame.scale *= std::exp(by[6]);
  frame.shift = held - frame.rotation * pivot * frame.scale;
  return frame;
}

// The frame that `ties` agree with best, from starts at many headings and tilts.
WorldFrame fit_ties(const WorldFrame& level, const Ties& ties, const Solution& solution, bool scale_is_free) {
  const double distance = viewing_distance(solution);
  std::vector<PointTie> rough = ties.points;
  for (const RayTie& ray : ties.rays) rough.push_back({ray.from + ray.direction * distance, ray.in_world});
  PointTie middle;
  const double share = 1.0 / static_cast<double>(rough.size());
  for (const PointTie& tie : rough)
    middle = {middle.in_rig + tie.in_rig * share, middle.in_world + tie.in_world * share};
  double in_rig = 1e-12, in_world = 1e-12;
  for (const PointTie& tie : rough) {
    in_rig += norm(tie.in_rig - middle.in_rig);
    in_world += norm(tie.in_world - middle.in_world);
  }
  WorldFrame best = level;
  double least = std::numeric_limits<double>::infinity();
  for (int start = 0; start < 24; ++start) {
    constexpr double kQuarter = std::numbers::pi / 2;
    constexpr std::array<Vec3, 6> kTilts{
        {{0, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {2, 0, 0}}};
    WorldFrame frame{scale_is_free ? in_world / in_rig : level.scale,
                     rotation_about({0, 0, kQuarter * (start % 4)}) *
                         rotation_about(kTilts[start / 4] * kQuarter) * level.rotation};
    frame.shift = middle.in_world - frame.point(middle.in_rig);
    std::array<double, 7> by{};
    const double cost = minimise(
        [&](std::span<const double> at, std::vector<double>& residuals) {
          const WorldFrame trial = changed(frame, at, middle.in_rig, distance);
          for (const PointTie& tie : ties.points)
            append(residuals, (trial.point(tie.in_rig) - tie.in_world) * (1 / (distance * trial.scale)));
          for (const RayTie& ray : ties.rays)
            append(residuals,
                   normalised(ray.in_world - trial.point(ray.from)) - trial.rotation * ray.direction);
          for (const PointTie& tie : ties.directions)
            append(residuals, trial.rotation * tie.in_rig - tie.in_world, 0.3);
          const Vec3 tilt = (trial.rotation * level.rotation.rows[2] - Vec3{0, 0, 1}) * kLevelWeight;
          residuals.insert(residuals.end(), {tilt.x, tilt.y, tilt.z, at[6] * (scale_is_free ? 1e-5 : 1e3)});
        },
        by);
    if (cost < least) {
      least = cost;
      best = changed(frame, by, middle.in_rig, distance);
    }
  }
  best.surveyed = true;
  return best;
}

// Of the way that was logged while the cameras followed anything, the share that they followed. The log of
// another flight matches for a turn or two only.
double followed_share(std::span<const Curve> log, std::span<const Curve> paths, const WorldFrame& frame,
                      double near_m) {
  double due = 0, followed = 0;
  for (const Curve& part : log) {
    for (const CurvePoint& point : strides_of(part, near_m / 2)) {
      const double time_s = (point.time_s - frame.clock->offset_s) / frame.clock->rate;
      bool any = false, near = false;
      for (const Curve& path : paths) {
        const std::optional<Vec3> seen = point_on(path, time_s);
        any = any || seen;
        near = near || (seen && norm(frame.point(*seen) - point.at) < near_m);
      }
      due += any ? 1 : 0;
      followed += near ? 1 : 0;
    }
  }
  return due > 0 ? followed / due : 0;
}

std::optional<WorldFrame> fit_log_at(const Solution& solution, const WorldFrame& level,
                                     std::span<const Curve> paths, std::span<const Curve> log,
                                     const Alignment& alignment) {
  const double spread = range_of(paths).spread, distance = viewing_distance(solution);
  Ties ties;
  std::vector<double> times_s;
  for (const CurveMatch& match : alignment.matches) {
    for (const double share : {0.0, 0.3, 0.7, 1.0}) {
      const double time_s = times_s.emplace_back(std::lerp(match.from_s, match.until_s, share));
      ties.points.push_back({nearest_in_time(paths[match.probe], time_s),
                             nearest_in_time(log[match.target], time_s + alignment.offset_s)});
    }
  }
  WorldFrame frame = fit_ties(level, ties, solution, true);
  CameraClock clock{alignment.offset_s};
  const double middle_s = median(times_s);
  std::vector<double> misses_m;
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<std::pair<CurvePoint, const Curve*>> pairs;
    for (const Curve& path : paths) {
      for (const CurvePoint& point : strides_of(path, 0.03 * spread)) {
        std::pair<double, const Curve*> nearest{0.15 * spread * frame.scale, nullptr};
        for (const Curve& part : log) {
          const std::optional<Vec3> logged = point_on(part, clock.site_time_s(point.time_s, 0));
          if (logged && norm(*logged - frame.point(point.at)) < nearest.first)
            nearest = {norm(*logged - frame.point(point.at)), &part};
        }
        if (nearest.second != nullptr) pairs.emplace_back(point, nearest.second);
      }
    }
    if (pairs.size() < 50) return std::nullopt;
    const Vec3 pivot = pairs[pairs.size() / 2].first.at;
    const auto retimed = [&](std::span<const double> by) {
      return CameraClock{clock.offset_s + by[7] - 1e-3 * by[8] * middle_s, clock.rate + 1e-3 * by[8]};
    };
    std::array<double, 9> by{};
    minimise(
        [&](std::span<const double> at, std::vector<double>& residuals) {
          const WorldFrame trial = changed(frame, at, pivot, distance);
          misses_m.clear();
          for (const auto& [point, part] : pairs) {
            const Vec3 miss =
                trial.point(point.at) - nearest_in_time(*part, retimed(at).site_time_s(point.time_s, 0));
            misses_m.push_back(norm(miss));
            append(residuals, miss * (1 / (distance * trial.scale)));
          }
          residuals.push_back(kLevelWeight * at[8]);
        },
        by);
    frame = changed(frame, by, pivot, distance);
    clock = retimed(by);
  }
  if (!(median(misses_m) < 0.06 * spread * frame.scale)) return std::nullopt;
  frame.clock = clock;
  if (followed_share(log, paths, frame, 0.15 * spread * frame.scale) < 0.6) return std::nullopt;
  frame.report = {"reference", median(misses_m),
                  std::format("Scale, up, north and the clock come from the reference log, which the solved "
                              "path follows to {:.2g} m.",
                              median(misses_m))};
  return frame;
}

std::optional<WorldFrame> fit_log(const Solution& solution, const WorldFrame& level, std::vector<Curve> log) {
  // Beside a Unix time, the fit's small steps in time would be lost to rounding.
  const double start_s = std::floor(log.front().front().time_s);
  for (Curve& part : log) {
    for (CurvePoint& point : part) point.time_s -= start_s;
  }
  std::vector<Curve> paths = paths_of(solution.sightings);
  std::erase_if(paths, [](const Curve& path) { return path.size() < 2; });
  for (int round = 0; round < 3; ++round) {
    const std::vector<Alignment> found = search_offsets(paths, log, Relation::kSpaceAndSpace, round);
    if (found.empty() || found.front().lead < 1.3) continue;
    std::optional<WorldFrame> frame = fit_log_at(solution, level, paths, log, found.front());
    if (!frame || !frame->clock) continue;
    frame->clock->offset_s += start_s;
    return frame;
  }
  return std::nullopt;
}

Ties ties_of(const Rig& rig, const Survey& survey) {
  const std::vector<Camera> models = rig.models();
  Ties ties;
  for (const auto& [camera, position] : survey.positions) {
    if (rig.cameras[camera].placed) ties.points.push_back({rig.cameras[camera].pose.position, position});
  }
  for (const Landmark& landmark : survey.landmarks) {
    const RigCamera& camera = rig.cameras[landmark.camera];
    const std::optional<Vec3> ray =
        camera.placed ? models[landmark.camera].ray(landmark.pixel) : std::nullopt;
    if (ray) ties.rays.push_back({camera.pose.position, *ray, landmark.position});
  }
  return ties;
}

Ties ties_of(const Rig& rig, const Site& site) {
  Ties ties;
  for (const int index : rig.placed()) {
    const SiteCamera& given = site.cameras[index];
    const Pose& pose = rig.cameras[index].pose;
    if (given.position) ties.points.push_back({pose.position, *given.position});
    for (int axis = 0; given.camera_from_world && axis < 3; ++axis) {
      ties.directions.push_back({pose.camera_from_world.rows[axis], given.camera_from_world->rows[axis]});
    }
  }
  return ties;
}

// A scale takes two places in the rig that are also apart in the world.
bool fix_scale(const Ties& ties) {
  std::set<std::array<double, 3>> in_rig, in_world;
  const auto add = [&](Vec3 from, Vec3 to) {
    in_rig.insert({from.x, from.y, from.z});
    in_world.insert({to.x, to.y, to.z});
  };
  for (const PointTie& tie : ties.points) add(tie.in_rig, tie.in_world);
  for (const RayTie& ray : ties.rays) add(ray.from, ray.in_world);
  return in_rig.size() > 1 && in_world.size() > 1;
}

}  // namespace

std::optional<WorldFrame> find_world_frame(const Solution& solution, const Survey& survey, const Site& site,
                                           double typical_speed_mps, std::vector<std::string>& warnings) {
  const Rig& rig = solution.rig;
  const auto& known = survey.distance;
  const bool measured = known && rig.cameras[known->first].placed && rig.cameras[known->second].placed;
  if (known && !measured)
    warnings.emplace_back("--distance names a camera that was left out, so it was not used");
  WorldFrame frame =
      level_frame(solution, measured ? known->metres / norm(rig.cameras[known->first].pose.position -
                                                            rig.cameras[known->second].pose.position)
                                     : typical_speed_mps / range_of(paths_of(solution.sightings)).speed);
  if (!survey.reference.empty()) return fit_log(solution, frame, survey.reference);

  const bool own = survey.positions.empty() && survey.landmarks.empty();
  const Ties ties = own ? ties_of(rig, site) : ties_of(rig, survey);
  const std::string source = own ? "site" : ties.rays.empty() ? "positions" : "landmarks";
  const std::string from = own ? "the positions that the site already had" : "the " + source;
  const bool placed =
      suffice(ties.points.size(), ties.rays.size()) && (fix_scale(ties) || !ties.rays.empty());
  if (!own && !placed)
    warnings.emplace_back(
        "too few of the positions and landmarks are of solved cameras, and apart, so none was used");
  const bool scaled = placed && !measured && fix_scale(ties);
  if (placed) frame = fit_ties(frame, ties, solution, scaled);

  frame.report.fixed_by = measured ? "distance" : scaled ? source : "nothing";
  frame.report.note =
      measured ? "The scale comes from the distance. "
      : scaled ? std::format("The scale comes from {}. ", from)
               : std::format(
                     "The scale is arbitrary: lengths are not true metres, but give what moved a typical "
                     "speed of {:.2g} m/s. "
                     "To fix it, give --reference, --positions, --distance, or --landmarks in two cameras. ",
                     typical_speed_mps);
  frame.report.note += placed ? std::format("Up and north come from {}.", from)
                              : "Up is a guess, from holding the cameras level, and north is unknown.";
  if (!placed || ties.points.empty()) return frame;
  double worst_m = 0;
  for (const PointTie& tie : ties.points)
    worst_m = std::max(worst_m, norm(frame.point(tie.in_rig) - tie.in_world));
  frame.report.residual_m = worst_m;
  if (worst_m > 0.05 * viewing_distance(solution) * frame.scale) {
    warnings.push_back(
        std::format("a camera is {:.3g} m from the position given for it; check the positions, and that "
                    "their axes are right-handed",
                    worst_m));
  }
  return frame;
}

}  // namespace voxwatch::calibration
