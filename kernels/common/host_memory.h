// Host memory for pictures. A back end chooses the kind: the GPU's is pinned.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <new>

namespace voxwatch {

using HostMemory = std::shared_ptr<std::byte>;
using HostAllocator = std::function<HostMemory(std::size_t bytes)>;

inline HostMemory allocate_pageable(std::size_t bytes) {
  static constexpr std::align_val_t kCacheLine{64};
  return {static_cast<std::byte*>(::operator new(bytes, kCacheLine)),
          [](std::byte* memory) { ::operator delete(memory, kCacheLine); }};
}

}  // namespace voxwatch
