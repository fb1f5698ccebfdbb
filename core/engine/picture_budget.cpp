#include "core/engine/picture_budget.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace voxwatch {
namespace {

constexpr int kLeastPictures = 3;  // one being read, one queued and one judged
constexpr int kBufferRowBytes = 4096;
constexpr double kMebibyte = 1 << 20;

// How many times `each` goes into a bound, of which 0 is none.
double times_within(double bound, double each) {
  return bound > 0 && each > 0 ? bound / each : std::numeric_limits<double>::infinity();
}

}  // namespace

PinnedTurns::PinnedTurns(std::size_t buffer_bytes, int count, const HostAllocator& allocate)
    : buffers_({{kBufferRowBytes, static_cast<int>((buffer_bytes + kBufferRowBytes - 1) / kBufferRowBytes)}},
               count, allocate) {}

Picture PinnedTurns::copy_of(const Picture& picture) {
  Picture copy{picture.format, buffers_.take().pixels};
  std::memcpy(copy.pixels.get(), picture.pixels.get(), picture.format.bytes());
  return copy;
}

PictureBudget budget_for(std::span<const std::unique_ptr<FrameSource>> sources, const Settings& settings,
                         const Backend& backend) {
  const bool pinned = backend.gpu() && settings.gpu.use_pinned;
  double cameras = 0, set_bytes = 0, host_bytes = 0;
  std::size_t largest_bytes = 0;
  for (const auto& opened : sources) {
    const SourceInfo& source = opened->info();
    if (!source.format || source.brings_pictures) continue;
    ++cameras;
    set_bytes += static_cast<double>(source.format->bytes());
    if (source.gpu) continue;
    host_bytes += static_cast<double>(source.format->bytes());
    largest_bytes = std::max(largest_bytes, source.format->bytes());
  }
  const PoolSettings& bounds = settings.pool;
  double sets = std::min({settings.ring_capacity + 2.0, times_within(bounds.num_buffers, cameras),
                          times_within(bounds.max_pool_size_gb * 1e9, set_bytes)});
  PictureBudget budget{.allocate = allocate_pageable};
  const double pinned_bytes = bounds.pinned_pool_mb * kMebibyte;
  if (const double pinned_sets = times_within(pinned_bytes, host_bytes);
      pinned && pinned_sets >= kLeastPictures) {
    sets = std::min(sets, pinned_sets);
    budget.allocate = backend.picture_allocator();
  } else if (pinned && pinned_bytes >= static_cast<double>(largest_bytes)) {
    const double turns = std::min(pinned_bytes / static_cast<double>(largest_bytes), cameras);
    budget.turns =
        std::make_unique<PinnedTurns>(largest_bytes, static_cast<int>(turns), backend.picture_allocator());
  }
  budget.ring_capacity = std::max(static_cast<int>(sets), kLeastPictures) - 2;
  return budget;
}

}  // namespace voxwatch
