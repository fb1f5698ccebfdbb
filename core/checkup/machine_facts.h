// What a machine has, as far as Voxwatch's speed depends on it. Reading changes nothing, and what cannot be
// read is nothing. One thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/compute/placement.h"

namespace voxwatch {

struct HardwareDecoder {
  std::string codec;
  int most_width = 0, most_height = 0, most_bits = 0;
};

struct GpuFacts {
  std::string name;
  std::string bus_id;  // as nvidia-smi takes it
  std::string driver;
  double free_bytes = 0, used_bytes = 0;
  double upload_bytes_per_s = 0;
  // The link as it runs under load, and the most that the card could do.
  std::optional<unsigned> link_generation, most_link_generation, link_lanes, most_link_lanes;
  std::optional<unsigned> clock_mhz, most_clock_mhz;
  std::optional<std::uint64_t> slowdowns;  // NVML's bits for why the clocks are held down
  std::optional<unsigned> power_limit_mw, default_power_limit_mw;
  std::optional<unsigned> persistent, ecc;  // 0 or 1
  std::optional<std::uint64_t> uncorrected_errors;
  std::optional<int> numa_node;
  std::optional<std::vector<HardwareDecoder>> nvdec;  // nothing without the driver's library
  std::optional<unsigned> memory_clock_mhz, most_memory_clock_mhz, most_power_limit_mw;
};

struct GlFacts {
  std::string renderer;  // empty where no context of version 3.2 could be made
  bool interop = false;
};

struct NetworkLink {
  std::string name;
  int mtu = 0;
  std::optional<int> megabits_per_s;
};

// From /proc and /sys.
struct KernelFacts {
  std::string governor, huge_pages;
  std::optional<std::int64_t> most_receive_bytes, most_send_bytes;
  std::vector<NetworkLink> links;  // that are up, less the loopback
};

struct MachineFacts {
  std::string cpu;
  std::optional<GpuFacts> gpu;
  std::string why_no_gpu;
  std::vector<std::string> software_decoders;
  GlFacts gl;
  std::vector<NumaNode> numa;
  KernelFacts kernel;
};

MachineFacts read_machine_facts(const Settings& settings);

// `root` holds proc and sys.
KernelFacts read_kernel_facts(const std::filesystem::path& root = "/");
std::optional<int> numa_node_of(const std::string& bus_id, const std::filesystem::path& root = "/");

// The device must be usable.
GpuFacts read_gpu_facts(int device, const std::string& name);

// Of the context that EGL gives by default, which follows the display where there is one.
GlFacts read_gl_facts(std::optional<int> device);

}  // namespace voxwatch
