// What is gained by techniques that no setting switches off, each beside the plain way.
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "bench/workload.h"
#include "core/capture/picture_pool.h"
#include "core/engine/bounded_queue.h"

namespace voxwatch::bench {
namespace {

constexpr PictureFormat k8K{{7680, 4320}};

// Touched, as fresh pages cost nothing until they are.
void picture(benchmark::State& state, BackendChoice choice, bool pooled) {
  constexpr std::size_t kPageBytes = 4096;
  const std::unique_ptr<Backend> backend = open_backend_or_skip(state, choice);
  if (!backend) return;
  const HostAllocator allocate = backend->picture_allocator();
  PicturePool pool(k8K, 1, allocate);
  for ([[maybe_unused]] auto iteration : state) {
    const HostMemory pixels = pooled ? pool.take().pixels : allocate(k8K.bytes());
    for (std::size_t at = 0; at < k8K.bytes(); at += kPageBytes) pixels.get()[at] = std::byte{1};
    benchmark::ClobberMemory();
  }
}

class LockedQueue {
 public:
  explicit LockedQueue(std::size_t capacity) : capacity_(capacity) {}

  void push(int item) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return items_.size() < capacity_; });
    items_.push_back(item);
    changed_.notify_all();
  }

  int pop() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !items_.empty(); });
    const int item = items_.front();
    items_.pop_front();
    changed_.notify_all();
    return item;
  }

 private:
  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<int> items_;
};

template <class Queue>
void hand_over(benchmark::State& state) {
  Queue queue(Settings{}.ring_capacity);
  const std::jthread taker([&] {
    while (queue.pop() == 1) {
    }
  });
  for ([[maybe_unused]] auto iteration : state) queue.push(1);
  queue.push(0);
}

bool register_techniques() {
  const auto add = [](const char* name, auto... arguments) {
    benchmark::RegisterBenchmark(name, arguments...)->UseRealTime()->Unit(benchmark::kMicrosecond);
  };
  add("picture/pooled/cpu", picture, BackendChoice::kCpu, true);
  add("picture/fresh/cpu", picture, BackendChoice::kCpu, false);
  add("picture/pooled/cuda", picture, BackendChoice::kCuda, true);
  add("picture/fresh/cuda", picture, BackendChoice::kCuda, false);
  add("hand_over/lock_free", hand_over<BoundedQueue<int>>);
  add("hand_over/locked", hand_over<LockedQueue>);
  return true;
}

[[maybe_unused]] const bool kRegistered = register_techniques();

}  // namespace
}  // namespace voxwatch::bench
