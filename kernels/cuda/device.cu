#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <utility>

#include "kernels/cuda/device.h"
#include "kernels/cuda/handles.cuh"

namespace voxwatch::cuda {
namespace {

__global__ void probe() {}

DeviceSearch refusal(cudaError_t status, const std::string& context = "") {
  cudaGetLastError();
  int driver = 0;
  cudaDriverGetVersion(&driver);
  return {false, driver == 0 ? "no NVIDIA driver is installed" : context + cudaGetErrorString(status)};
}

// Pinning costs by the page, and so does the bus's translation of addresses, so pictures get huge pages. They
// are touched by the caller, whose NUMA policy thus holds. Null where the system refuses.
HostMemory pin_huge_pages(std::size_t bytes) {
  static constexpr std::size_t kHugePage = 2 << 20;
  if (bytes < kHugePage) return nullptr;
  const std::size_t rounded = (bytes + kHugePage - 1) / kHugePage * kHugePage;
  const std::size_t mapped = rounded + kHugePage;
  void* const region = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (region == MAP_FAILED) return nullptr;
  void* block = region;
  std::size_t room = mapped;
  std::align(kHugePage, rounded, block, room);
  madvise(block, rounded, MADV_HUGEPAGE);
  madvise(block, rounded, MADV_DONTFORK);
  std::memset(block, 0, rounded);
  if (cudaHostRegister(block, rounded, cudaHostRegisterMapped | cudaHostRegisterPortable) != cudaSuccess) {
    cudaGetLastError();
    munmap(region, mapped);
    return nullptr;
  }
  return {static_cast<std::byte*>(block), [region, mapped](std::byte* pinned) {
            cudaHostUnregister(pinned);
            munmap(region, mapped);
          }};
}

// Free, and in all.
std::pair<std::size_t, std::size_t> device_bytes(int device) {
  select_device(device);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the memory in use");
  return {free, total};
}

// On two streams, so that no gap lies between one copy and the next; and for long enough to wake the link.
double best_copy_bytes_per_s(std::byte* to, const std::byte* from, std::size_t bytes, std::size_t copies) {
  const std::array<Stream, 2> streams{Stream(), Stream()};
  double best = 0;
  for (int round = 0; round < 15; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < copies; ++i)
      check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, streams[i % 2].get()), "timing a copy");
    for (const Stream& stream : streams) stream.wait("timing a copy");
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, static_cast<double>(copies * bytes) / taken.count());
  }
  return best;
}

}  // namespace

DeviceSearch find_device(int device) {
  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return refusal(status);
  if (device >= count) {
    return {false, "there is no GPU number " + std::to_string(device) + "; they count from 0 to " +
                       std::to_string(count - 1)};
  }
  cudaDeviceProp properties{};
  status = cudaGetDeviceProperties(&properties, device);
  if (status != cudaSuccess) return refusal(status);

  const std::string name =
      std::string(properties.name) + ", sm_" + std::to_string(properties.major * 10 + properties.minor);
  // A GPU that this build has no code for must be found out now, while the CPU can still be chosen.
  cudaFuncAttributes attributes{};
  status = cudaSetDevice(device);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, probe);
  return status == cudaSuccess ? DeviceSearch{true, name} : refusal(status, name + ": ");
}

HostMemory allocate_pinned(int device, std::size_t bytes) {
  select_device(device);
  HostMemory huge = pin_huge_pages(bytes);
  return huge ? huge : HostMemory(pinned_array<std::byte>(bytes));
}

std::size_t used_device_bytes(int device) {
  const auto [free, total] = device_bytes(device);
  return total - free;
}

std::size_t free_device_bytes(int device) {
  return device_bytes(device).first;
}

double measure_copy_bytes_per_s(int device) {
  const std::size_t bytes = std::min(std::size_t{1} << 29, free_device_bytes(device) / 4);
  const auto from = device_array<std::byte>(bytes);
  const auto to = device_array<std::byte>(bytes);
  return 2 * best_copy_bytes_per_s(to.get(), from.get(), bytes, 16);
}

double measure_upload_bytes_per_s(int device, const std::byte* pinned, std::size_t bytes) {
  constexpr std::size_t kBytesInRound = std::size_t{1} << 30;
  select_device(device);
  const auto target = device_array<std::byte>(bytes);
  return best_copy_bytes_per_s(target.get(), pinned, bytes,
                               std::min<std::size_t>(1 + kBytesInRound / bytes, 1000));
}

}  // namespace voxwatch::cuda
