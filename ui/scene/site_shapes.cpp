#include "ui/scene/site_shapes.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "ui/models/corner_rays.h"
#include "ui/models/round_steps.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

// A disc of squares that fades towards its rim.
void add_grid(SiteShapes& site, const Box& bounds) {
  const double step = site.grid_step_m;
  const Vec3 middle{std::round(bounds.centre().x / step) * step, std::round(bounds.centre().y / step) * step,
                    site.ground_z};
  const int reach = static_cast<int>(std::ceil(0.85 * bounds.longest_side() / step));
  const auto add_vertex = [&](int i, int j) {
    const double strength = 2.2 * (1 - std::hypot(i, j) / reach);
    site.lines.push_back(
        {middle + Vec3{i * step, j * step, 0}, mixed(theme().well, theme().grid, strength).rgb()});
  };
  for (int across = -reach; across <= reach; ++across) {
    for (int along = -reach; along < reach; ++along) {
      if (std::hypot(across, along + 0.5) > reach) continue;
      add_vertex(across, along);
      add_vertex(across, along + 1);
      add_vertex(along, across);
      add_vertex(along + 1, across);
    }
  }
}

void add_frustum(SiteShapes& site, const Camera& camera, double length_m) {
  const Vec3 apex = camera.pose().position;
  std::array<Vec3, 4> rim = corner_rays(camera);
  for (Vec3& point : rim) point = apex + point * length_m;
  for (std::size_t i = 0; i < rim.size(); ++i) {
    add_line(site.lines, apex, rim[i], mixed(theme().well, theme().camera, 0.65));
    add_line(site.lines, rim[i], rim[(i + 1) % rim.size()], theme().camera);
  }
  const Vec3 foot{apex.x, apex.y, site.ground_z};
  add_line(site.lines, apex, foot, theme().grid);
  site.landmarks.insert(site.landmarks.end(), {apex, foot});
}

}  // namespace

SiteShapes site_shapes(const Box& volume, std::span<const Camera> cameras) {
  Box bounds = volume;
  for (const Camera& camera : cameras)
    bounds = bounds.joined({camera.pose().position, camera.pose().position});
  const double span_m = bounds.longest_side();

  // Heights may be above the sea, and z = 0 far below the site.
  SiteShapes site{.ground_z = std::abs(bounds.min.z) < span_m / 2 ? 0 : bounds.min.z,
                  .grid_step_m = round_step(span_m / 24)};
  add_grid(site, bounds);
  add_edges(site.lines, volume, theme().volume);
  for (int index = 0; index < 8; ++index) site.landmarks.push_back(volume.corner(index));
  for (const Camera& camera : cameras)
    add_frustum(site, camera, span_m * (cameras.size() > 12 ? 0.045 : 0.075));
  return site;
}

}  // namespace voxwatch::ui
