#include "core/calibration/footage.h"

#include <algorithm>
#include <array>

#include "core/geometry/quantile.h"

namespace voxwatch::calibration {
namespace {

constexpr double kLeastGatePx = 3;
constexpr double kLongestGapFrames = 10.5;
constexpr double kLeastTravel = 0.015;  // of the picture's side
constexpr std::size_t kSettledPoints = 4;
constexpr std::size_t kLeastPoints = 10;
constexpr std::size_t kMostPointsInFrame = 1000;

struct OpenTrail {
  Curve points;
  double miss_px = 0;  // a running mean of how far its predictions were out
  Vec3 expected;
  double gate_px = 0;
  int taken = -1;

  bool settled() const { return points.size() >= kSettledPoints; }
};

class Linker {
 public:
  Linker(PictureSize size, double frame_s) : side_px_(std::max(size.width, size.height)), frame_s_(frame_s) {}

  void add(double time_s, std::span<const Vec2> points) {
    close_if([&](const OpenTrail& trail) {
      return time_s - trail.points.back().time_s > (trail.settled() ? kLongestGapFrames : 2.5) * frame_s_;
    });
    for (OpenTrail& trail : open_) predict(trail, time_s);
    std::vector<bool> used(points.size());
    claim(points, used);
    for (OpenTrail& trail : open_) {
      if (trail.taken < 0 || contested(trail, points[trail.taken])) continue;
      const Vec3 at{points[trail.taken].x, points[trail.taken].y, 0};
      if (trail.points.size() > 1) trail.miss_px += 0.2 * (norm(at - trail.expected) - trail.miss_px);
      trail.points.push_back({time_s, at});
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!used[i]) open_.emplace_back().points.push_back({time_s, {points[i].x, points[i].y, 0}});
    }
  }

  std::vector<Curve> finish() {
    close_if([](const OpenTrail&) { return true; });
    return std::move(trails_);
  }

 private:
  void predict(OpenTrail& trail, double time_s) const {
    const CurvePoint& last = trail.points.back();
    const double frames = (time_s - last.time_s) / frame_s_;
    trail.taken = -1;
    trail.expected = last.at;
    trail.gate_px = 0.04 * side_px_;
    if (trail.points.size() == 1) return;
    const CurvePoint& earlier =
        trail.points[trail.points.size() - std::min<std::size_t>(4, trail.points.size())];
    const Vec3 step = (last.at - earlier.at) * ((time_s - last.time_s) / (last.time_s - earlier.time_s));
    trail.expected = last.at + step;
    trail.gate_px = (std::max(kLeastGatePx, 0.002 * side_px_) + 2 * trail.miss_px) * (0.85 + 0.15 * frames) +
                    0.2 * norm(step);
    trail.gate_px = std::min(trail.gate_px, 0.02 * side_px_);
  }

  // Older trails choose first, and then the nearest pairs.
  void claim(std::span<const Vec2> points, std::vector<bool>& used) {
    std::vector<std::tuple<int, double, std::size_t, int>> pairs;
    for (std::size_t t = 0; t < open_.size(); ++t) {
      const OpenTrail& trail = open_[t];
      const int youth = trail.settled() ? 0 : trail.points.size() > 1 ? 1 : 2;
      for (int p = 0; p < std::ssize(points); ++p) {
        const Vec2 miss = points[p] - flat(trail.expected);
        if (dot(miss, miss) < trail.gate_px * trail.gate_px) pairs.emplace_back(youth, dot(miss, miss), t, p);
      }
    }
    std::ranges::sort(pairs);
    for (const auto& [youth, distance, t, p] : pairs) {
      if (used[p] || open_[t].taken >= 0) continue;
      used[p] = true;
      open_[t].taken = p;
    }
  }

  // Two objects that cross make one blob, whose centre is neither's.
  bool contested(const OpenTrail& trail, Vec2 point) const {
    return trail.settled() && std::ranges::any_of(open_, [&](const OpenTrail& other) {
             return other.taken < 0 && other.points.size() >= kLeastPoints &&
                    norm(point - flat(other.expected)) < std::min(other.gate_px, trail.gate_px);
           });
  }

  void close_if(const auto& is_over) {
    std::erase_if(open_, [&](const OpenTrail& trail) {
      if (!is_over(trail)) return false;
      if (trail.points.size() >= kLeastPoints &&
          strides_of(trail.points, kLeastTravel * side_px_).size() > 1) {
        trails_.push_back(trail.points);
      }
      return true;
    });
  }

  double side_px_, frame_s_;
  std::vector<OpenTrail> open_;
  std::vector<Curve> trails_;
};

double jitter_of(std::span<const Curve> trails) {
  std::vector<double> misses;
  for (const Curve& trail : trails) {
    for (std::size_t i = 2; i < trail.size(); ++i) {
      const CurvePoint &a = trail[i - 2], &b = trail[i - 1], &c = trail[i];
      misses.push_back(norm(a.at + (c.at - a.at) * ((b.time_s - a.time_s) / (c.time_s - a.time_s)) - b.at));
    }
  }
  return median(misses) / 1.44;  // the median of such misses, for a jitter of 1 on each axis
}

// The value that most others lie within a twentieth of, and their share.
std::pair<double, double> commonest(std::vector<double> values) {
  std::ranges::sort(values);
  std::size_t most = 0, start = 0;
  for (std::size_t first = 0, last = 0; first < values.size(); ++first) {
    while (last < values.size() && values[last] <= 1.1 * values[first]) ++last;
    if (last - first > most) std::tie(most, start) = std::pair(last - first, first);
  }
  if (most == 0) return {};
  return {values[start + most / 2], static_cast<double>(most) / static_cast<double>(values.size())};
}

// In a table whose rows are not all dated by frames, it is how soon a point is mostly seen again.
double frame_interval_s(std::span<const FramePoints> frames, double near_px) {
  std::vector<double> gaps_s, lags_s;
  for (std::size_t i = 1; i < frames.size(); ++i)
    gaps_s.push_back(frames[i].source_time_s - frames[i - 1].source_time_s);
  if (commonest(gaps_s).second > 0.7) return median(gaps_s);
  constexpr std::size_t kRowsAhead = 64;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (frames[i].points.empty()) continue;
    const auto is_near = [&](Vec2 point) { return norm(point - frames[i].points.front()) < near_px; };
    for (const FramePoints& later : frames.subspan(i + 1, std::min(kRowsAhead, frames.size() - i - 1))) {
      if (std::ranges::none_of(later.points, is_near)) continue;
      lags_s.push_back(later.source_time_s - frames[i].source_time_s);
      break;
    }
  }
  return std::max(median(gaps_s), commonest(lags_s).first);
}

}  // namespace

Footage follow(std::span<const FramePoints> frames, PictureSize size) {
  Footage footage{.size = size};
  if (frames.size() < 2) return footage;
  footage.start_s = frames.front().source_time_s;
  footage.frame_s = frame_interval_s(frames, 0.01 * size.width);
  Linker linker(size, footage.frame_s);
  for (const FramePoints& frame : frames) {
    if (frame.points.size() > kMostPointsInFrame) continue;
    linker.add(frame.source_time_s - footage.start_s, frame.points);
  }
  footage.trails = linker.finish();
  footage.jitter_px = jitter_of(footage.trails);
  footage.range = range_of(footage.trails);
  return footage;
}

Footage mirrored(Footage footage) {
  for (Curve& trail : footage.trails) {
    for (CurvePoint& point : trail) point.at.x = footage.size.width - 1 - point.at.x;
  }
  footage.range.centre.x = footage.size.width - 1 - footage.range.centre.x;
  return footage;
}

std::optional<Glimpse> glimpse_of(const Curve& trail, double time_s, double reach_s) {
  std::array<double, 5> sums{};
  std::array<Vec2, 3> moments{};
  int before = 0, after = 0;
  for (auto point = std::ranges::upper_bound(trail, time_s - reach_s, {}, &CurvePoint::time_s);
       point != trail.end() && point->time_s < time_s + reach_s; ++point) {
    const double u = (point->time_s - time_s) / reach_s;
    ++(u < 0 ? before : after);
    double term = 1 - u * u;
    for (std::size_t power = 0; power < sums.size(); ++power, term *= u) {
      sums[power] += term;
      if (power < moments.size()) moments[power] = moments[power] + flat(point->at) * term;
    }
  }
  if (before < 2 || after < 2) return std::nullopt;
  const Vec3 a{sums[0], sums[1], sums[2]}, b{sums[1], sums[2], sums[3]}, c{sums[2], sums[3], sums[4]};
  const double determinant = dot(a, cross(b, c));
  if (!(determinant > 1e-6)) return std::nullopt;
  const auto solved = [&](Vec3 row) {
    return (moments[0] * row.x + moments[1] * row.y + moments[2] * row.z) * (1 / determinant);
  };
  return Glimpse{time_s, solved(cross(b, c)), solved(cross(c, a)) * (1 / reach_s)};
}

}  // namespace voxwatch::calibration
