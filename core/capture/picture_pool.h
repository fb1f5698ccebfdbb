// Picture buffers, handed round. A few are allocated at once, and the rest of their number only when they are
// needed. Any thread may take or drop one.
#pragma once

#include <memory>

#include "kernels/common/host_memory.h"
#include "kernels/common/picture_view.h"

namespace voxwatch {

// Rows are packed. The pixels return to their pool with the last copy, which may outlive the pool.
struct Picture {
  PictureFormat format;
  HostMemory pixels;
  bool on_device = false;  // as in PictureView

  PictureView view() const { return {format, pixels.get(), format.row_bytes(), on_device}; }

  template <class Sample>
  Sample* row(int y) const {
    return reinterpret_cast<Sample*>(pixels.get() + y * format.row_bytes());
  }
};

class PicturePool {
 public:
  PicturePool(PictureFormat format, int count, const HostAllocator& allocate = allocate_pageable);
  // In the memory of the GPU with that number.
  static PicturePool on_device(PictureFormat format, int count, int gpu);

  // Waits until a buffer is free.
  Picture take();

 private:
  struct Shelf;
  PictureFormat format_;
  bool on_device_ = false;
  std::shared_ptr<Shelf> shelf_;
};

}  // namespace voxwatch
