#include "core/capture/picture_pool.h"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <vector>

#include "kernels/cuda/pictures.h"

namespace voxwatch {

struct PicturePool::Shelf {
  void add(std::size_t bytes) {
    owned.push_back(allocate(bytes));
    free.push_back(owned.back().get());
  }

  HostAllocator allocate;
  int most = 0;
  std::vector<HostMemory> owned;
  std::mutex mutex;
  std::condition_variable returned;
  std::vector<std::byte*> free;
};

PicturePool::PicturePool(PictureFormat format, int count, const HostAllocator& allocate)
    : format_(format), shelf_(std::make_shared<Shelf>()) {
  constexpr int kAtOnce = 5;
  shelf_->allocate = allocate;
  shelf_->most = count;
  for (int i = 0; i < std::min(count, kAtOnce); ++i) shelf_->add(format.bytes());
}

PicturePool PicturePool::on_device(PictureFormat format, int count, int gpu) {
  PicturePool pool(format, count, [gpu](std::size_t bytes) { return cuda::allocate_on_device(gpu, bytes); });
  pool.on_device_ = true;
  return pool;
}

Picture PicturePool::take() {
  std::unique_lock lock(shelf_->mutex);
  if (shelf_->free.empty() && std::ssize(shelf_->owned) < shelf_->most) shelf_->add(format_.bytes());
  shelf_->returned.wait(lock, [&] { return !shelf_->free.empty(); });
  std::byte* buffer = shelf_->free.back();
  shelf_->free.pop_back();
  lock.unlock();
  return {format_,
          HostMemory(buffer,
                     [shelf = shelf_](std::byte* dropped) {
                       const std::scoped_lock guard(shelf->mutex);
                       shelf->free.push_back(dropped);
                       shelf->returned.notify_one();
                     }),
          on_device_};
}

}  // namespace voxwatch
