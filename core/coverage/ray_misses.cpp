#include "core/coverage/ray_misses.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace voxwatch {
namespace {

// With a sign, which tells on which side the second ray passes the first.
std::optional<RayMiss> passing(const RayFan& a, Vec3 along_a, const RayFan& b, Vec3 along_b) {
  const Vec3 across = cross(along_a, along_b);
  const double squared = dot(across, across);
  if (squared < 1e-12) return std::nullopt;
  const Vec3 baseline = b.origin - a.origin;
  const double range_a = dot(cross(baseline, along_b), across) / squared;
  const double range_b = dot(cross(baseline, along_a), across) / squared;
  if (range_a <= 0 || range_b <= 0) return std::nullopt;
  const double gap_m = dot(baseline, across) / std::sqrt(squared);
  return RayMiss{gap_m * std::min(a.focal_px / range_a, b.focal_px / range_b),
                 (a.origin + along_a * range_a + b.origin + along_b * range_b) * 0.5};
}

const RayFan* at_about(const std::vector<RayFan>& fans, double time_s) {
  constexpr double kLongestLeadS = 0.1;
  const auto lead_s = [&](const RayFan& fan) { return std::abs(fan.site_time_s - time_s); };
  const auto nearest = std::ranges::min_element(fans, {}, lead_s);
  return nearest != fans.end() && lead_s(*nearest) <= kLongestLeadS ? &*nearest : nullptr;
}

// The most of them that lie within `width_px` of one another.
std::span<const RayMiss> densest(std::vector<RayMiss>& misses, double width_px) {
  std::ranges::sort(misses, {}, &RayMiss::miss_px);
  std::span<const RayMiss> best;
  for (auto first = misses.begin(), last = first; first != misses.end(); ++first) {
    while (last != misses.end() && last->miss_px <= first->miss_px + width_px) ++last;
    if (last - first > std::ssize(best)) best = {first, last};
  }
  return best;
}

double size_of(const RayMiss& miss) {
  return std::abs(miss.miss_px);
}

}  // namespace

std::vector<RayFan> ray_fans(const SiteCamera& camera, const std::deque<Glimpse>& glimpses) {
  constexpr double kMomentS = 1e-3;
  std::vector<RayFan> fans;
  Camera posed = camera.calibrated();
  for (std::size_t i = 0; i < glimpses.size(); ++i) {
    const std::vector<Mover> movers = movers_in(glimpses, i, posed.size().width);
    if (movers.empty()) continue;
    if (camera.moves()) posed = camera.calibrated_at(glimpses[i].source_time_s);
    RayFan fan{glimpses[i].site_time_s, posed.pose().position, posed.lens().focal_px.x};
    for (const Mover& mover : movers) {
      const auto now = posed.ray(mover.pixel);
      const auto soon = posed.ray(mover.pixel + mover.velocity * (kMomentS / camera.clock.rate));
      if (!now || !soon) continue;
      const Vec3 turn = (*soon - *now) * (1 / kMomentS);
      const double late_s = camera.clock.readout_s * (mover.pixel.y / posed.size().height - 0.5);
      fan.rays.push_back({normalised(*now - turn * late_s), turn});
    }
    if (!fan.rays.empty()) fans.push_back(std::move(fan));
  }
  return fans;
}

std::optional<RayMiss> ray_miss(const std::vector<RayFan>& first, const std::vector<RayFan>& second,
                                double tolerance_px) {
  constexpr std::size_t kLeastMoments = 3, kMostMoments = 30;
  std::vector<RayMiss> all, nearest;
  std::size_t moments = 0;
  for (std::size_t i = 0; i < first.size(); i += first.size() / kMostMoments + 1) {
    const RayFan *few = &first[i], *many = at_about(second, few->site_time_s);
    if (many == nullptr) continue;
    // Each of the fewer rays should have a partner.
    const bool swapped = many->rays.size() < few->rays.size();
    if (swapped) std::swap(few, many);
    const std::size_t before = all.size();
    for (const RayFan::Ray& ray : few->rays) {
      const std::ptrdiff_t own = std::ssize(all);
      const Vec3 then = normalised(ray.direction + ray.turn * (many->site_time_s - few->site_time_s));
      for (const RayFan::Ray& other : many->rays) {
        const auto miss = swapped ? passing(*many, other.direction, *few, then)
                                  : passing(*few, then, *many, other.direction);
        if (miss) all.push_back(*miss);
      }
      if (std::ssize(all) > own)
        nearest.push_back(std::ranges::min(std::span(all).subspan(own), {}, size_of));
    }
    moments += all.size() > before ? 1 : 0;
  }
  if (moments < kLeastMoments) return std::nullopt;
  // In a flock some ray always passes near by chance, but a wrong aim makes all true pairs miss alike.
  std::span<const RayMiss> typical = densest(all, 2 * tolerance_px);
  if (2 * typical.size() < nearest.size()) {
    std::ranges::sort(nearest, {}, size_of);
    typical = nearest;
  }
  const RayMiss& middle = typical[typical.size() / 2];
  return RayMiss{size_of(middle), middle.place};
}

}  // namespace voxwatch
