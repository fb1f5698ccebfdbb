// Move-only owners of CUDA's streams, events and memory. They belong to the calling thread's current device.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>

namespace voxwatch::cuda {

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // or the next launch would be blamed for it
  throw std::runtime_error(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

inline void select_device(int device) {
  check(cudaSetDevice(device), "selecting the device");
}

template <auto kRelease>
struct Releaser {
  template <class Handle>
  void operator()(Handle* handle) const {
    kRelease(handle);
  }
};

template <class Item>
using DeviceArray = std::unique_ptr<Item, Releaser<cudaFree>>;

// Pinned, and mapped: kernels reach it by the same address.
template <class Item>
using PinnedArray = std::unique_ptr<Item, Releaser<cudaFreeHost>>;

// Both give null for no items.
template <class Item>
DeviceArray<Item> device_array(std::size_t count) {
  void* memory = nullptr;
  if (count > 0) check(cudaMalloc(&memory, count * sizeof(Item)), "allocating device memory");
  return DeviceArray<Item>(static_cast<Item*>(memory));
}

template <class Item>
PinnedArray<Item> pinned_array(std::size_t count) {
  void* memory = nullptr;
  if (count > 0) {
    check(cudaHostAlloc(&memory, count * sizeof(Item), cudaHostAllocMapped | cudaHostAllocPortable),
          "pinning host memory");
  }
  return PinnedArray<Item>(static_cast<Item*>(memory));
}

class Stream {
 public:
  static constexpr int kUrgent = 100;  // above all that a device has

  // `priority` counts up from 0, as far as the device's levels go.
  explicit Stream(int priority = 0) {
    int normal = 0;
    int urgent = 0;
    check(cudaDeviceGetStreamPriorityRange(&normal, &urgent), "reading stream priorities");
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, std::max(normal - priority, urgent)),
          "creating a stream");
    stream_.reset(stream, cudaStreamDestroy);
  }

  // The same stream, for another thread to queue on and wait for.
  Stream shared() const { return Stream(stream_); }

  cudaStream_t get() const { return stream_.get(); }

  // Sleeps rather than spins: the cores are needed for decoding and tracking.
  void wait(const char* doing) const {
    check(cudaGetLastError(), doing);
    check(cudaEventRecord(done_.get(), get()), doing);
    check(cudaEventSynchronize(done_.get()), doing);
  }

 private:
  using Event = std::unique_ptr<CUevent_st, Releaser<cudaEventDestroy>>;

  explicit Stream(std::shared_ptr<CUstream_st> stream) : stream_(std::move(stream)) {}

  static Event new_event() {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventBlockingSync | cudaEventDisableTiming),
          "creating an event");
    return Event(event);
  }

  std::shared_ptr<CUstream_st> stream_;
  Event done_ = new_event();
};

// Work that is recorded once, and then queued by one call. Its kernels keep their arguments, and take
// the priority of the stream that they are launched on.
class Graph {
 public:
  // `queue_work` queues it on that stream, which runs none of it now.
  template <class Work>
  Graph(const Stream& stream, Work queue_work) {
    check(cudaStreamBeginCapture(stream.get(), cudaStreamCaptureModeThreadLocal), "recording a graph");
    queue_work();
    cudaGraph_t recorded = nullptr;
    check(cudaStreamEndCapture(stream.get(), &recorded), "recording a graph");
    const std::unique_ptr<CUgraph_st, Releaser<cudaGraphDestroy>> owner(recorded);
    cudaGraphExec_t ready = nullptr;
    check(cudaGraphInstantiate(&ready, recorded), "preparing a graph");
    graph_.reset(ready);
  }

  void launch(const Stream& stream) const {
    check(cudaGraphLaunch(graph_.get(), stream.get()), "launching a graph");
  }

 private:
  std::unique_ptr<CUgraphExec_st, Releaser<cudaGraphExecDestroy>> graph_;
};

constexpr unsigned blocks_for(std::size_t threads, int threads_per_block) {
  return static_cast<unsigned>((threads + threads_per_block - 1) / threads_per_block);
}

}  // namespace voxwatch::cuda
