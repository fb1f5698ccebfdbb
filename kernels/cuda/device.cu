#include <algorithm>
#include <chrono>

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
  return pinned_array<std::byte>(bytes);
}

std::size_t used_device_bytes(int device) {
  select_device(device);
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "reading the memory in use");
  return total - free;
}

double measure_upload_bytes_per_s(int device, const std::byte* pinned, std::size_t bytes) {
  constexpr std::size_t kBytesInRound = std::size_t{1} << 30;
  select_device(device);
  const Stream stream;
  const auto target = device_array<std::byte>(bytes);
  const std::size_t copies = std::min<std::size_t>(1 + kBytesInRound / bytes, 1000);
  double best = 0;
  for (int round = 0; round < 5; ++round) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < copies; ++i) {
      check(cudaMemcpyAsync(target.get(), pinned, bytes, cudaMemcpyHostToDevice, stream.get()), "uploading");
    }
    stream.wait("uploading");
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, static_cast<double>(copies * bytes) / taken.count());
  }
  return best;
}

}  // namespace voxwatch::cuda
