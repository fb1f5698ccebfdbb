#include "ui/scene/step_shapes.h"

#include <algorithm>
#include <array>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr std::size_t kMostCubes = 20'000;  // the rest are dots, at a sixth of the triangles' cost or less
constexpr std::size_t kFewTracks = 40;

// From 0 for two cameras to 1 for all.
double agreement(int agreeing, int site_cameras) {
  return site_cameras > 2 ? std::max(agreeing - 2.0, 0.0) / (site_cameras - 2) : 1;
}

struct VoxelLook {
  std::array<QRgb, 3> shades;  // of the sides that face along x, y and z
  double edge_share;
};

// Weak voxels are drawn small, or they would hide the strong ones that they surround. Even the strongest
// leave a seam, which tells neighbours apart.
std::vector<VoxelLook> looks_by_cameras(int site_cameras) {
  std::vector<VoxelLook> looks;
  for (int agreeing = 0; agreeing <= site_cameras; ++agreeing) {
    const QColor colour = voxel_colour(agreeing, site_cameras);
    const double strength = agreement(agreeing, site_cameras);
    looks.push_back(
        {{mixed(theme().well, colour, 0.55).rgb(), mixed(theme().well, colour, 0.78).rgb(), colour.rgb()},
         0.3 + 0.6 * strength * strength});
  }
  return looks;
}

void add_cube(Shapes& faces, const Voxel& voxel, const VoxelLook& look, Vec3 eye) {
  const Box cube = Box{voxel.centre, voxel.centre}.grown(look.edge_share * voxel.edge_m / 2);
  for (int axis = 0; axis < 3; ++axis) {
    const int side = eye[axis] > voxel.centre[axis] ? 1 << axis : 0;
    const int u = 1 << ((axis + 1) % 3);
    const int v = 1 << ((axis + 2) % 3);
    for (const int offset : {0, u, u | v, 0, u | v, v})
      faces.push_back({corner(cube, side | offset), look.shades[axis]});
  }
}

}  // namespace

QColor voxel_colour(int agreeing, int site_cameras) {
  return mixed(theme().few_cameras, theme().many_cameras, agreement(agreeing, site_cameras));
}

VoxelShapes voxel_shapes(std::span<const Voxel> voxels, int site_cameras, const Viewpoint& viewpoint) {
  const std::vector<VoxelLook> looks = looks_by_cameras(site_cameras);
  VoxelShapes shapes;
  std::size_t cubes = 0;
  for (const Voxel& voxel : voxels) {
    const VoxelLook& look = looks[std::clamp(voxel.cameras, 0, site_cameras)];
    const double edge_px = look.edge_share * voxel.edge_m * viewpoint.pixels_per_m(voxel.centre);
    if (cubes < kMostCubes && edge_px > 2 * kLeastVoxelPx) {
      add_cube(shapes.faces, voxel, look, viewpoint.pose().position);
      ++cubes;
    } else {
      shapes.dots.push_back({voxel.centre, look.shades[2]});
    }
  }
  return shapes;
}

Shapes trail_shapes(const FusionResult& step, const Trails& trails) {
  // A crowd's trails would hide the crowd.
  const double length_s = step.tracks.size() <= kFewTracks ? Trails::kLengthS : Trails::kLengthS / 3;
  Shapes lines;
  for (const TrackPoint& track : step.tracks) {
    const QColor colour = track_colour(track.id);
    const auto vertex = [&](const TrailPoint& point) {
      const double age = (step.time_s - point.time_s) / length_s;
      return Vertex{point.position, mixed(colour, theme().well, 0.92 * age * age).rgb()};
    };
    const Trail& trail = trails.of(track.id);
    for (std::size_t i = 1; i < trail.size(); ++i) {
      if (step.time_s - trail[i].time_s < length_s)
        lines.insert(lines.end(), {vertex(trail[i - 1]), vertex(trail[i])});
    }
  }
  return lines;
}

Shapes guide_shapes(const FusionResult& step, double ground_z) {
  Shapes lines;
  for (const TrackPoint& track : step.tracks) {
    const QColor colour = track_colour(track.id);
    const Vec3 half = track.extent_m * 0.5;
    if (half != Vec3{}) add_edges(lines, {track.position - half, track.position + half}, colour);
    if (step.tracks.size() <= kFewTracks) {
      add_line(lines, track.position, {track.position.x, track.position.y, ground_z},
               mixed(theme().well, colour, 0.22));
    }
  }
  return lines;
}

}  // namespace voxwatch::ui
