// Device memory in which carved leaves wait to be drawn. It grows on demand, so a run with no window takes
// none. One thread takes blocks; any thread may let go of one, once the GPU has finished reading it.
#pragma once

#include <memory>
#include <vector>

#include "kernels/common/carve_kernel.h"
#include "kernels/cuda/handles.cuh"

namespace voxwatch::cuda {

class LeafPool {
 public:
  struct Block {
    DeviceArray<Leaf> memory;
    DeviceLeaves contents;
  };

  explicit LeafPool(std::size_t leaves_in_block) : leaves_in_block_(leaves_in_block) {}

  // Null while every block is held, or the device is full: drawing must never hold up or fail tracking.
  std::shared_ptr<Block> take() {
    for (const auto& block : blocks_) {
      if (block.use_count() == 1) return block;
    }
    if (blocks_.size() >= most_blocks_) return nullptr;
    try {
      return blocks_.emplace_back(std::make_shared<Block>(Block{device_array<Leaf>(leaves_in_block_), {}}));
    } catch (const std::runtime_error&) {
      most_blocks_ = blocks_.size();
      return nullptr;
    }
  }

 private:
  std::size_t leaves_in_block_;
  // Two carvings each for the step in hand, the newest, the one on screen, and one that is being let go.
  std::size_t most_blocks_ = 8;
  std::vector<std::shared_ptr<Block>> blocks_;
};

}  // namespace voxwatch::cuda
