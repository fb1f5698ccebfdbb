// Voxel carving, as each back end offers it: lit pixels in, the cells that enough cameras agree on out.
// Positions count from the corner of the grid, which keeps floats exact enough on any map.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "kernels/common/lens.h"
#include "kernels/common/mask_pyramid.h"
#include "kernels/common/quorum.h"

namespace voxwatch {

inline constexpr int kMaxCellLevel = 20;
inline constexpr int kBlindGridSide = 32;

// One camera's frame.
struct CarveView {
  Lens<float> lens;
  Mat3f camera_from_world;
  Vec3f position_m;
  float slack_m = 0;  // how far an object may have moved between this exposure and the time carved for
  float tolerance_px = 0;
  int binning = 1;       // of the mask
  float coarseness = 1;  // it is content with leaves so many times as wide
  MaskPyramid mask;
  bool silence_counts = true;
  // A coarse grid over the mask, a word for each row, set where the user's masks blind the camera.
  std::array<MaskWord, kBlindGridSide> blind{};
};

struct MaskRun {
  std::uint16_t view, y, first_x, last_x;
};

// A cube of the grid. Level 0 is the whole grid; each level halves the edge.
struct Cell {
  std::uint32_t x, y, z;
  std::uint16_t level;
  std::uint16_t silent;  // views that see all of it, and no motion in it
  // Those of the first 64 views that its children need not ask again. Further views are always asked.
  std::uint64_t settled;
};

struct Leaf {
  std::uint32_t x, y, z;
  std::uint16_t level;
  std::uint16_t cameras;

  friend auto operator<=>(const Leaf&, const Leaf&) = default;
};

struct CarveRule {
  float root_edge_m = 0;
  Vec3f volume_m;  // cells that start beyond it are left out
  Quorum quorum;

  constexpr float edge_m(int level) const { return root_edge_m / static_cast<float>(1U << level); }
};

struct CarveJob {
  CarveRule rule;
  std::span<const CarveView> views;
  std::span<const MaskRun> runs;
  std::span<const Cell> seeds;  // split without being judged themselves; no more than `cells`
  bool keep_on_device = false;  // asks for device_leaves() as well
};

// One carve's leaves in a GPU's memory, in no particular order, for drawing. The memory is from a pool, to
// which it returns with its last holder. It may outlive the kernel.
struct DeviceLeaves {
  const Leaf* leaves = nullptr;  // an address on the device
  std::uint32_t count = 0;
  CarveRule rule;
};

struct CarveCapacity {
  int views = 0;
  std::uint32_t mask_words = 0;
  std::uint32_t cells = 0;  // on one level
  std::uint32_t leaves = 0;
};

// One thread at a time.
class CarveKernel {
 public:
  CarveKernel() = default;
  virtual ~CarveKernel() = default;
  CarveKernel(const CarveKernel&) = delete;
  CarveKernel& operator=(const CarveKernel&) = delete;

  // Fills `leaves`, in no particular order. Past its capacity it returns false and gives none.
  virtual bool carve(const CarveJob& job, std::vector<Leaf>& leaves) = 0;
  // Those of the last carve, where its job asked. Null on a CPU, for no leaves, and while the pool is empty.
  virtual std::shared_ptr<const DeviceLeaves> device_leaves() const { return nullptr; }
};

}  // namespace voxwatch
