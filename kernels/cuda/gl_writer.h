// Writes vertices into OpenGL's buffers from CUDA. Voxels go there from where they were carved, and never
// cross the bus. One thread, on which the buffers' OpenGL context is current in every call, the destructor's
// too. Every failure is thrown as std::runtime_error.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/common/carve_kernel.h"
#include "kernels/common/voxel_look.h"

namespace voxwatch::cuda {

// The names of two buffer objects: three floats for each vertex, and four bytes.
struct GlTarget {
  unsigned positions = 0;
  unsigned colours = 0;
};

struct GlVertex {
  Vec3f position;
  std::uint32_t colour = 0;
};

// Vertices that the host has made, such as the tracks'. Targets are numbered as the writer was given them.
struct VertexJob {
  std::size_t target = 0;
  std::span<const GlVertex> vertices;
};

// Every voxel gets a dot, and those that are large enough also a cube, which hides it.
struct VoxelJob {
  std::size_t dots_target = 0;
  std::size_t faces_target = 0;
  std::vector<std::shared_ptr<const DeviceLeaves>> parts;
  std::vector<VoxelLook> looks;  // by the number of cameras; the last serves any greater number
  Vec3f grid_corner;
  Vec3f eye, ahead;
  // A cube's edge must be longer than the first, plus the second for each metre ahead of the eye.
  float least_edge_m = 0;
  float least_edge_by_depth = 0;
  std::uint32_t cubes = 0;  // so many are written; those that no voxel needs have no area
};

class GlWriter {
 public:
  // Fails where there is no such GPU, or OpenGL is drawn by something else. The buffers must keep their
  // storage for as long as the writer lives.
  GlWriter(int device, std::span<const GlTarget> targets);
  ~GlWriter();
  GlWriter(const GlWriter&) = delete;
  GlWriter& operator=(const GlWriter&) = delete;

  // All at once, as each hand-over between OpenGL and CUDA stalls both. Done when it returns.
  void write(std::span<const VertexJob> vertices, const VoxelJob& voxels);

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace voxwatch::cuda
