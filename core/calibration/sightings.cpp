#include "core/calibration/sightings.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

namespace voxwatch::calibration {
namespace {

constexpr double kMostViews = 20000;
constexpr double kToleranceNoises = 6;

struct Ray {
  View view;
  Vec3 direction;
  int trail_key = 0;  // counts through the trails of all cameras
};

struct Crossing {
  int a = 0, b = 0;  // rays of one instant
  double strength = 0;
};

struct Instant {
  std::vector<Ray> rays;
  std::vector<Crossing> crossings;
};

struct Bond {
  int hits = 0;
  double strength = 0;
};

double tolerance_px(const RigCamera& camera) {
  return std::max(kToleranceNoises * camera.noise_px, 0.002 * camera.footage->range.spread + 0.5);
}

class Gatherer {
 public:
  explicit Gatherer(const Rig& rig) : rig_(rig), models_(rig.models()), step_s_(instant_step_s(rig)) {}

  std::vector<Sighting> run() {
    for (const int camera : rig_.placed()) cast_rays(camera);
    for (auto& [tick, instant] : instants_) find_crossings(instant);
    path_of_trail_.assign(ticks_.size(), -1);
    std::vector<Sighting> sightings;
    for (auto& [tick, instant] : instants_) group(tick, instant, sightings);

    std::vector<int> numbers;
    int count = 0;
    numbers.reserve(paths_.size());
    for (const PathEnd& path : paths_) numbers.push_back(path.length >= 3 ? count++ : -1);
    for (Sighting& sighting : sightings) sighting.path = numbers[sighting.path];
    std::erase_if(sightings, [](const Sighting& sighting) { return sighting.path < 0; });
    return sightings;
  }

 private:
  struct PathEnd {
    std::int64_t tick = 0;
    int length = 0;
  };

  void cast_rays(int index) {
    const RigCamera& camera = rig_.cameras[index];
    for (int trail = 0; trail < std::ssize(camera.footage->trails); ++trail) {
      const Curve& curve = camera.footage->trails[trail];
      const auto tick_of = [&](const CurvePoint& point) {
        return std::llround(camera.clock.frame_time_s(point.time_s) / step_s_);
      };
      const int key = static_cast<int>(ticks_.size());
      const auto [first, last] = ticks_.emplace_back(tick_of(curve.front()), tick_of(curve.back()));
      for (std::int64_t tick = first; tick <= last; ++tick) {
        const auto glimpse = rig_.glimpse(index, trail, static_cast<double>(tick) * step_s_);
        const auto direction = glimpse ? models_[index].ray(glimpse->pixel) : std::nullopt;
        if (direction) instants_[tick].rays.push_back({{index, trail, *glimpse}, *direction, key});
      }
    }
  }

  Bond& bond(const Ray& a, const Ray& b) { return bonds_[std::int64_t{a.trail_key} << 32 | b.trail_key]; }

  void find_crossings(Instant& instant) {
    for (int i = 0; i < std::ssize(instant.rays); ++i) {
      for (int j = 0; j < i; ++j) {
        const Ray &a = instant.rays[i], &b = instant.rays[j];
        if (a.view.camera == b.view.camera) break;  // they are in order of camera
        const RigCamera &one = rig_.cameras[a.view.camera], &other = rig_.cameras[b.view.camera];
        const Vec3 baseline = other.pose.position - one.pose.position;
        const Vec3 across_a = cross(baseline, a.direction), across_b = cross(baseline, b.direction);
        const double slack_a = tolerance_px(one) / one.lens.focal_px.x;
        const double slack_b = tolerance_px(other) / other.lens.focal_px.x;
        const double miss =
            std::pow(dot(across_a, b.direction), 2) /
            (dot(across_b, across_b) * slack_a * slack_a + dot(across_a, across_a) * slack_b * slack_b);
        if (!(miss < 1) || dot(across_a, across_b) < 0) continue;
        instant.crossings.push_back({i, j});
        Bond& both = bond(a, b);
        ++both.hits;
        both.strength += 1 / (1 + 16 * miss);
      }
    }
  }

  // 0 where the two cross only in passing.
  double strength_of(const Ray& a, const Ray& b) {
    const auto [first_a, last_a] = ticks_[a.trail_key];
    const auto [first_b, last_b] = ticks_[b.trail_key];
    const auto shared = static_cast<double>(std::min(last_a, last_b) - std::max(first_a, first_b));
    const Bond& both = bond(a, b);
    return both.hits >= std::clamp(0.55 * shared, 4.0, 40.0) ? both.strength : 0;
  }

  bool holds(Sighting& sighting) const {
    for (std::size_t i = 0; i < sighting.views.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (sighting.views[i].camera == sighting.views[j].camera) return false;
      }
    }
    return triangulate(rig_, models_, sighting) && std::ranges::all_of(sighting.views, [&](const View& view) {
             return norm(*models_[view.camera].project(sighting.position) - view.glimpse.pixel) <
                    tolerance_px(rig_.cameras[view.camera]);
           });
  }

  // The strongest bonds go first.
  void group(std::int64_t tick, Instant& instant, std::vector<Sighting>& sightings) {
    const std::vector<Ray>& rays = instant.rays;
    for (Crossing& crossing : instant.crossings)
      crossing.strength = strength_of(rays[crossing.a], rays[crossing.b]);
    std::erase_if(instant.crossings, [](const Crossing& crossing) { return crossing.strength == 0; });
    std::ranges::stable_sort(instant.crossings, std::greater{}, &Crossing::strength);
    std::vector<int> owner(rays.size());
    std::iota(owner.begin(), owner.end(), 0);
    std::vector<Sighting> groups;
    groups.reserve(rays.size());
    for (const Ray& ray : rays) groups.emplace_back(static_cast<double>(tick) * step_s_).views = {ray.view};
    for (const Crossing& crossing : instant.crossings) {
      const int a = owner[crossing.a], b = owner[crossing.b];
      if (a == b) continue;
      Sighting joined = groups[a];
      joined.views.insert(joined.views.end(), groups[b].views.begin(), groups[b].views.end());
      if (!holds(joined)) continue;
      groups[a] = std::move(joined);
      groups[b].views.clear();
      std::ranges::replace(owner, b, a);
    }
    for (int index = 0; index < std::ssize(groups); ++index) {
      if (groups[index].views.size() < 2) continue;
      std::vector<int> keys;
      for (std::size_t i = 0; i < rays.size(); ++i) {
        if (owner[i] == index) keys.push_back(rays[i].trail_key);
      }
      groups[index].path = extend_path(tick, keys);
      groups[index].weight = weight_of(groups[index]);
      sightings.push_back(std::move(groups[index]));
    }
  }

  // A path goes on while two of its trails do.
  int extend_path(std::int64_t tick, const std::vector<int>& keys) {
    int path = -1;
    for (const int key : keys) {
      const int earlier = path_of_trail_[key];
      if (earlier < 0 || paths_[earlier].tick == tick || paths_[earlier].tick < tick - 4) continue;
      if (std::ranges::count(keys, earlier, [&](int other) { return path_of_trail_[other]; }) >= 2)
        path = earlier;
    }
    if (path < 0) {
      path = static_cast<int>(paths_.size());
      paths_.emplace_back();
    }
    paths_[path] = {tick, paths_[path].length + 1};
    for (const int key : keys) path_of_trail_[key] = path;
    return path;
  }

  double weight_of(const Sighting& sighting) const {
    double moved = 0;
    for (const View& view : sighting.views) {
      const double spread = rig_.cameras[view.camera].footage->range.spread;
      moved = std::max(moved, norm(view.glimpse.velocity) * step_s_ / spread);
    }
    constexpr double kFreshAfter = 0.02;  // of a spread
    return std::clamp(moved / kFreshAfter, 0.05, 1.0);
  }

  const Rig& rig_;
  std::vector<Camera> models_;
  double step_s_;
  std::map<std::int64_t, Instant> instants_;
  std::vector<std::pair<std::int64_t, std::int64_t>> ticks_;  // each trail's first and last
  std::unordered_map<std::int64_t, Bond> bonds_;
  std::vector<int> path_of_trail_;
  std::vector<PathEnd> paths_;
};

}  // namespace

double instant_step_s(const Rig& rig) {
  double seen_s = 0, crossing_s = 0;
  for (const int camera : rig.placed()) {
    const Footage& footage = *rig.cameras[camera].footage;
    for (const Curve& trail : footage.trails) seen_s += trail.back().time_s - trail.front().time_s;
    crossing_s = std::max(crossing_s, footage.range.spread / footage.range.speed);
  }
  // However much there is, paths must keep their shape.
  return std::max(rig.reach_s / 2, std::min(seen_s / kMostViews, 0.15 * crossing_s));
}

std::vector<Sighting> gather_sightings(const Rig& rig) {
  return Gatherer(rig).run();
}

}  // namespace voxwatch::calibration
