#include "core/monitoring/gpu_probe.h"

#include <dlfcn.h>

#include <array>
#include <cstdint>
#include <format>
#include <string>

namespace voxwatch {
namespace {

// As nvml.h lays them out.
struct NvmlUtilization {
  unsigned gpu = 0, memory = 0;
};
struct NvmlMemory {
  std::uint64_t total = 0, free = 0, used = 0;
};
constexpr int kNvmlDieSensor = 0;

// Never closed: the driver's libraries start threads of their own.
void* load_library(const char* name) {
  return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

// The arguments must have the function's own types. CUDA and NVML both return 0 for success.
template <class... Arguments>
bool call(void* library, const char* name, Arguments... arguments) {
  void* const function = library != nullptr ? dlsym(library, name) : nullptr;
  return function != nullptr && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

std::string uuid_text(const std::array<std::uint8_t, 16>& bytes) {
  std::string text = "GPU";
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += std::format("{:02x}", bytes[i]);
  }
  return text;
}

// CUDA_VISIBLE_DEVICES and CUDA's own order both part its numbers from NVML's, so the match is by identity.
void* find_device(void* nvml, int cuda_device) {
  void* const driver = load_library("libcuda.so.1");
  int device = 0;
  if (!call(driver, "cuInit", 0U) || !call(driver, "cuDeviceGet", &device, cuda_device)) return nullptr;
  void* handle = nullptr;
  std::array<std::uint8_t, 16> uuid{};
  if (call(driver, "cuDeviceGetUuid", uuid.data(), device) &&
      call(nvml, "nvmlDeviceGetHandleByUUID", uuid_text(uuid).c_str(), &handle)) {
    return handle;
  }
  std::array<char, 32> bus{};
  const bool found = call(driver, "cuDeviceGetPCIBusId", bus.data(), static_cast<int>(bus.size()), device) &&
                     call(nvml, "nvmlDeviceGetHandleByPciBusId_v2", bus.data(), &handle);
  return found ? handle : nullptr;
}

}  // namespace

GpuProbe::GpuProbe(int cuda_device) {
  void* const nvml = load_library("libnvidia-ml.so.1");
  if (!call(nvml, "nvmlInit_v2")) return;
  nvml_ = nvml;
  device_ = find_device(nvml, cuda_device);
}

GpuProbe::~GpuProbe() {
  call(nvml_, "nvmlShutdown");
}

void GpuProbe::read_into(SystemLoad& load) const {
  if (!found()) return;
  if (NvmlUtilization busy; call(nvml_, "nvmlDeviceGetUtilizationRates", device_, &busy))
    load.gpu_percent = busy.gpu;
  if (NvmlMemory memory; call(nvml_, "nvmlDeviceGetMemoryInfo", device_, &memory)) {
    load.gpu_used_bytes = static_cast<double>(memory.used);
    load.gpu_total_bytes = static_cast<double>(memory.total);
  }
  if (unsigned celsius = 0; call(nvml_, "nvmlDeviceGetTemperature", device_, kNvmlDieSensor, &celsius))
    load.gpu_celsius = celsius;
  if (unsigned milliwatts = 0; call(nvml_, "nvmlDeviceGetPowerUsage", device_, &milliwatts))
    load.gpu_watts = milliwatts / 1000.0;
}

}  // namespace voxwatch
