// What the host has made is read from mapped memory: a copy would queue behind the frames' uploads.
#include <algorithm>

#include "kernels/cuda/gl_writer.h"
#include "kernels/cuda/handles.cuh"

// As in cuda_gl_interop.h, which would make a build with no console need OpenGL's headers.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource** resource, unsigned buffer,
                                                    unsigned flags);

namespace voxwatch::cuda {
namespace {

constexpr int kThreads = 128;

struct MappedTarget {
  Vec3f* positions;
  std::uint32_t* colours;

  __device__ void put(unsigned index, Vec3f position, std::uint32_t colour) const {
    positions[index] = position;
    colours[index] = colour;
  }
};

struct Brush {
  const VoxelLook* looks;
  unsigned last_look;
  Vec3f grid_corner, eye, ahead;
  float least_edge_m, least_edge_by_depth;
  unsigned most_cubes;
  unsigned* cubes;
};

__global__ void write_vertices(const GlVertex* vertices, unsigned count, MappedTarget target) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const GlVertex vertex = vertices[i];
  target.put(i, vertex.position, vertex.colour);
}

__global__ void write_leaves(DeviceLeaves part, Brush brush, unsigned first_dot, MappedTarget dots,
                             MappedTarget faces) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= part.count) return;
  const Leaf leaf = part.leaves[i];
  const VoxelLook look = brush.looks[leaf.cameras < brush.last_look ? leaf.cameras : brush.last_look];
  const float edge_m = part.rule.edge_m(leaf.level);
  const Vec3f cell = Vector3<std::uint32_t>{leaf.x, leaf.y, leaf.z}.as<float>();
  const Vec3f centre = brush.grid_corner + (cell + Vec3f{0.5F, 0.5F, 0.5F}) * edge_m;
  dots.put(first_dot + i, centre, look.shades[2]);

  const float drawn_m = look.edge_share * edge_m;
  const float depth_m = dot(brush.ahead, centre - brush.eye);
  if (depth_m < 0 || drawn_m <= brush.least_edge_m + brush.least_edge_by_depth * depth_m) return;
  const unsigned cube = atomicAdd(brush.cubes, 1);
  if (cube >= brush.most_cubes) return;
  for (int vertex = 0; vertex < kVerticesInCube; ++vertex) {
    faces.put(cube * kVerticesInCube + vertex, cube_vertex(centre, drawn_m, brush.eye, vertex),
              look.shades[cube_side(vertex)]);
  }
}

// Pinned memory that grows to what it must hold.
template <class Item>
class Staging {
 public:
  Item* room_for(std::size_t count) {
    if (count > capacity_) {
      items_ = pinned_array<Item>(2 * count);
      capacity_ = 2 * count;
    }
    return items_.get();
  }

 private:
  PinnedArray<Item> items_;
  std::size_t capacity_ = 0;
};

// While it lives, the buffers are CUDA's.
class Mapping {
 public:
  Mapping(std::span<cudaGraphicsResource*> buffers, const Stream& stream)
      : buffers_(buffers), stream_(stream.get()) {
    check(cudaGraphicsMapResources(static_cast<int>(buffers_.size()), buffers_.data(), stream_),
          "mapping OpenGL's buffers");
  }
  ~Mapping() { cudaGraphicsUnmapResources(static_cast<int>(buffers_.size()), buffers_.data(), stream_); }
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  MappedTarget target(std::size_t index, std::size_t vertices) const {
    return {address<Vec3f>(2 * index, vertices), address<std::uint32_t>(2 * index + 1, vertices)};
  }

 private:
  // A write past the end would spoil the CUDA context, which tracking shares.
  template <class Item>
  Item* address(std::size_t buffer, std::size_t items) const {
    void* memory = nullptr;
    std::size_t bytes = 0;
    check(cudaGraphicsResourceGetMappedPointer(&memory, &bytes, buffers_[buffer]), "finding a mapped buffer");
    if (bytes < items * sizeof(Item))
      throw std::runtime_error("an OpenGL buffer is too small for its vertices");
    return static_cast<Item*>(memory);
  }

  std::span<cudaGraphicsResource*> buffers_;
  cudaStream_t stream_;
};

}  // namespace

class GlWriter::Parts {
 public:
  Parts(int device, std::span<const GlTarget> targets) : device_(device) {
    for (const GlTarget& target : targets) {
      for (const unsigned name : {target.positions, target.colours}) {
        cudaGraphicsResource* buffer = nullptr;
        check(cudaGraphicsGLRegisterBuffer(&buffer, name, cudaGraphicsRegisterFlagsNone),
              "registering OpenGL's buffers");
        registrations_.emplace_back(buffer);
        buffers_.push_back(buffer);
      }
    }
  }

  void write(std::span<const VertexJob> vertices, const VoxelJob& voxels) {
    select_device(device_);
    {
      const Mapping mapping(buffers_, stream_);
      queue_vertices(mapping, vertices);
      if (!voxels.parts.empty()) queue_voxels(mapping, voxels);
    }
    stream_.wait("writing into OpenGL's buffers");
  }

 private:
  void queue_vertices(const Mapping& mapping, std::span<const VertexJob> jobs) {
    std::size_t total = 0;
    for (const VertexJob& job : jobs) total += job.vertices.size();
    GlVertex* next = vertices_.room_for(total);
    for (const VertexJob& job : jobs) {
      const std::size_t count = job.vertices.size();
      if (count == 0) continue;
      std::ranges::copy(job.vertices, next);
      const MappedTarget target = mapping.target(job.target, count);
      write_vertices<<<blocks_for(count, kThreads), kThreads, 0, stream_.get()>>>(next, count, target);
      next += count;
    }
  }

  void queue_voxels(const Mapping& mapping, const VoxelJob& job) {
    std::size_t total = 0;
    for (const auto& part : job.parts) total += part->count;
    const std::size_t face_vertices = std::size_t{job.cubes} * kVerticesInCube;
    const MappedTarget dots = mapping.target(job.dots_target, total);
    const MappedTarget faces = mapping.target(job.faces_target, face_vertices);
    check(cudaMemsetAsync(faces.positions, 0, face_vertices * sizeof(Vec3f), stream_.get()),
          "clearing cubes");
    check(cudaMemsetAsync(cubes_.get(), 0, sizeof(unsigned), stream_.get()), "clearing cubes");

    VoxelLook* looks = looks_.room_for(job.looks.size());
    std::ranges::copy(job.looks, looks);
    const Brush brush{.looks = looks,
                      .last_look = static_cast<unsigned>(job.looks.size() - 1),
                      .grid_corner = job.grid_corner,
                      .eye = job.eye,
                      .ahead = job.ahead,
                      .least_edge_m = job.least_edge_m,
                      .least_edge_by_depth = job.least_edge_by_depth,
                      .most_cubes = job.cubes,
                      .cubes = cubes_.get()};
    unsigned first_dot = 0;
    for (const auto& part : job.parts) {
      write_leaves<<<blocks_for(part->count, kThreads), kThreads, 0, stream_.get()>>>(*part, brush, first_dot,
                                                                                      dots, faces);
      first_dot += part->count;
    }
  }

  int device_;
  Stream stream_;
  DeviceArray<unsigned> cubes_ = device_array<unsigned>(1);
  Staging<GlVertex> vertices_;
  Staging<VoxelLook> looks_;
  std::vector<std::unique_ptr<cudaGraphicsResource, Releaser<cudaGraphicsUnregisterResource>>> registrations_;
  std::vector<cudaGraphicsResource*> buffers_;  // the same, as CUDA takes them: positions and colours in turn
};

GlWriter::GlWriter(int device, std::span<const GlTarget> targets) {
  select_device(device);
  parts_ = std::make_unique<Parts>(device, targets);
}

GlWriter::~GlWriter() = default;

void GlWriter::write(std::span<const VertexJob> vertices, const VoxelJob& voxels) {
  parts_->write(vertices, voxels);
}

}  // namespace voxwatch::cuda
