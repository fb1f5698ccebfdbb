#include <array>
#include <utility>

#include "core/checkup/machine_facts.h"
#include "core/monitoring/nvml.h"
#include "kernels/cuda/device.h"

namespace voxwatch {
namespace {

// CUVIDDECODECAPS, as cuviddec.h lays it out.
struct DecoderCaps {
  int codec = 0;
  int chroma_format = 1;  // 4:2:0
  unsigned bits_over_8 = 0;
  std::array<unsigned, 3> reserved{};
  std::uint8_t supported = 0, engines = 0;
  std::uint16_t output_formats = 0;
  unsigned most_width = 0, most_height = 0;
  std::array<unsigned, 32> rest{};
};

// The device's context must be current.
std::optional<std::vector<HardwareDecoder>> read_nvdec() {
  const SharedLibrary library("libnvcuvid.so.1");
  if (!library.loaded()) return std::nullopt;
  std::vector<HardwareDecoder> decoders;
  for (const auto& [name, code] : {std::pair{"h264", 4}, {"hevc", 8}, {"vp8", 9}, {"vp9", 10}, {"av1", 11}}) {
    for (const int bits : {12, 10, 8}) {
      DecoderCaps caps{.codec = code, .bits_over_8 = bits - 8U};
      if (!library.succeeds("cuvidGetDecoderCaps", &caps) || caps.supported == 0) continue;
      decoders.push_back({name, static_cast<int>(caps.most_width), static_cast<int>(caps.most_height), bits});
      break;
    }
  }
  return decoders;
}

}  // namespace

GpuFacts read_gpu_facts(int device, const std::string& name) {
  constexpr std::size_t kFrameBytes = 32 << 20;
  constexpr int kSmClock = 1;
  constexpr int kMemoryClock = 2;
  constexpr int kUncorrected = 1;
  constexpr int kSinceLoading = 0;
  const Nvml nvml(device);
  GpuFacts gpu;
  gpu.name = name;
  gpu.bus_id = nvml.bus_id();
  gpu.driver = nvml.driver_version();
  gpu.numa_node = numa_node_of(gpu.bus_id);
  gpu.free_bytes = static_cast<double>(cuda::free_device_bytes(device));
  gpu.used_bytes = static_cast<double>(cuda::used_device_bytes(device));
  gpu.nvdec = read_nvdec();
  // An idle card slows its link and its clocks, so they are read straight after some work.
  gpu.upload_bytes_per_s =
      cuda::measure_upload_bytes_per_s(device, cuda::allocate_pinned(device, kFrameBytes).get(), kFrameBytes);
  gpu.link_generation = nvml.read<unsigned>("nvmlDeviceGetCurrPcieLinkGeneration");
  gpu.link_lanes = nvml.read<unsigned>("nvmlDeviceGetCurrPcieLinkWidth");
  gpu.clock_mhz = nvml.read<unsigned>("nvmlDeviceGetClockInfo", kSmClock);
  gpu.memory_clock_mhz = nvml.read<unsigned>("nvmlDeviceGetClockInfo", kMemoryClock);
  gpu.slowdowns = nvml.read<std::uint64_t>("nvmlDeviceGetCurrentClocksThrottleReasons");
  gpu.most_link_generation = nvml.read<unsigned>("nvmlDeviceGetGpuMaxPcieLinkGeneration");
  gpu.most_link_lanes = nvml.read<unsigned>("nvmlDeviceGetMaxPcieLinkWidth");
  gpu.most_clock_mhz = nvml.read<unsigned>("nvmlDeviceGetMaxClockInfo", kSmClock);
  gpu.power_limit_mw = nvml.read<unsigned>("nvmlDeviceGetPowerManagementLimit");
  gpu.default_power_limit_mw = nvml.read<unsigned>("nvmlDeviceGetPowerManagementDefaultLimit");
  unsigned least_power_limit_mw = 0;
  gpu.most_power_limit_mw =
      nvml.read<unsigned>("nvmlDeviceGetPowerManagementLimitConstraints", &least_power_limit_mw);
  gpu.most_memory_clock_mhz = nvml.read<unsigned>("nvmlDeviceGetMaxClockInfo", kMemoryClock);
  gpu.persistent = nvml.read<unsigned>("nvmlDeviceGetPersistenceMode");
  unsigned ecc_now = 0;
  if (nvml.read<unsigned>("nvmlDeviceGetEccMode", &ecc_now)) gpu.ecc = ecc_now;
  gpu.uncorrected_errors =
      nvml.read<std::uint64_t>("nvmlDeviceGetTotalEccErrors", kUncorrected, kSinceLoading);
  return gpu;
}

}  // namespace voxwatch
