// How a voxel is drawn, for host and device: as a dot, or as the three sides that a cube turns to the eye.
#pragma once

#include <array>
#include <cstdint>

#include "kernels/common/vector.h"

namespace voxwatch {

inline constexpr int kVerticesInCube = 18;

struct VoxelLook {
  std::array<std::uint32_t, 3> shades;  // of the sides that face along x, y and z; a dot takes the last
  float edge_share;                     // of the voxel's edge
};

// The axis along which that vertex's side faces.
constexpr int cube_side(int vertex) {
  return vertex / 6;
}

// Two triangles for each side.
template <class T>
constexpr Vector3<T> cube_vertex(Vector3<T> centre, T edge, Vector3<T> eye, int vertex) {
  const int axis = cube_side(vertex);
  const int u = 1 << ((axis + 1) % 3);
  const int v = 1 << ((axis + 2) % 3);
  const std::array<int, 6> in_side{0, u, u | v, 0, u | v, v};
  const int corner = in_side[vertex % 6] | (eye[axis] > centre[axis] ? 1 << axis : 0);
  const auto reach = [&](int bit) { return (corner & bit) != 0 ? edge / 2 : -edge / 2; };
  return centre + Vector3<T>{reach(1), reach(2), reach(4)};
}

}  // namespace voxwatch
