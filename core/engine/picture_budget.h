// How many pictures a run may hold, within the settings' bounds. Any thread.
#pragma once

#include <memory>
#include <span>

#include "core/capture/frame_source.h"
#include "core/compute/backend.h"

namespace voxwatch {

// Pinned buffers that all cameras share, where there is too little pinned memory for each to have its own.
class PinnedTurns {
 public:
  PinnedTurns(std::size_t buffer_bytes, int count, const HostAllocator& allocate);

  // A pinned copy, once a buffer is free. It must be let go without waiting for any other frame.
  Picture copy_of(const Picture& picture);

 private:
  PicturePool buffers_;
};

struct PictureBudget {
  int ring_capacity = 1;  // each camera holds two pictures more
  HostAllocator allocate;
  std::unique_ptr<PinnedTurns> turns;
};

PictureBudget budget_for(std::span<const std::unique_ptr<FrameSource>> sources, const Settings& settings,
                         const Backend& backend);

}  // namespace voxwatch
