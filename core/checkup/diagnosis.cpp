#include "core/checkup/diagnosis.h"

#include <algorithm>
#include <cctype>
#include <format>

#include "core/files/words.h"

namespace voxwatch {
namespace {

constexpr const char* kUnread = "cannot be read";

std::string smi(const GpuFacts& gpu, const std::string& arguments) {
  return std::format("sudo nvidia-smi -i {} {}", gpu.bus_id, arguments);
}

// An interface's name may hold almost anything, and the user will paste it.
std::string shell_word(const std::string& word) {
  if (std::ranges::all_of(
          word, [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-'; }))
    return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

Finding bus(const GpuFacts& gpu) {
  Finding finding{"Bus", std::format("{:.1f} GB/s uploaded", gpu.upload_bytes_per_s / 1e9)};
  if (!gpu.link_generation || !gpu.link_lanes) return finding;
  finding.state += std::format(" over PCIe {} x{}", *gpu.link_generation, *gpu.link_lanes);
  const unsigned generation = gpu.most_link_generation.value_or(*gpu.link_generation);
  const unsigned lanes = gpu.most_link_lanes.value_or(*gpu.link_lanes);
  if (generation <= gpu.link_generation && lanes <= gpu.link_lanes) return finding;
  finding.state += std::format("; the card can do PCIe {} x{}", generation, lanes);
  finding.remedy = std::format("move the card to a slot of PCIe {} x{}; `sudo dmidecode -t slot` lists them",
                               generation, lanes);
  return finding;
}

Finding nvdec(const GpuFacts& gpu) {
  if (!gpu.nvdec) {
    return {"NVDEC", "the driver's libnvcuvid is missing, so video is decoded in software",
            std::format(
                "sudo apt install libnvidia-decode-{}  (in a container, set NVIDIA_DRIVER_CAPABILITIES=all)",
                gpu.driver.substr(0, gpu.driver.find('.')))};
  }
  std::string state;
  for (const HardwareDecoder& decoder : *gpu.nvdec) {
    state += std::format("{}{} to {} x {}, {} bits", state.empty() ? "" : "; ", decoder.codec,
                         decoder.most_width, decoder.most_height, decoder.most_bits);
  }
  return {"NVDEC", state.empty() ? "this GPU has none" : state};
}

Finding clocks(const GpuFacts& gpu) {
  constexpr std::uint64_t kSetByUser = 0x2;
  constexpr std::uint64_t kByHeatOrSupply = 0x8 | 0x20 | 0x40 | 0x80;
  if (!gpu.clock_mhz || !gpu.most_clock_mhz) return {"GPU clock", kUnread};
  const std::string state = std::format("{} of {} MHz", *gpu.clock_mhz, *gpu.most_clock_mhz);
  const std::uint64_t reasons = gpu.slowdowns.value_or(0);
  if ((reasons & kByHeatOrSupply) != 0) {
    return {"GPU clock", state + ", held down by heat or by the power supply",
            std::format("see to the cooling and the cables; `nvidia-smi -i {} -q -d PERFORMANCE` says which",
                        gpu.bus_id)};
  }
  if ((reasons & kSetByUser) == 0 || gpu.clock_mhz >= gpu.most_clock_mhz) return {"GPU clock", state};
  return {"GPU clock", state + ", held down by a setting",
          smi(gpu, "--reset-gpu-clocks") + " && " + smi(gpu, "--reset-applications-clocks")};
}

Finding power(const GpuFacts& gpu) {
  if (!gpu.power_limit_mw) return {"Power", kUnread};
  const std::string state = std::format("limited to {} W", *gpu.power_limit_mw / 1000);
  if (gpu.power_limit_mw >= gpu.default_power_limit_mw) return {"Power", state};
  const unsigned watts = *gpu.default_power_limit_mw / 1000;
  return {"Power", std::format("{}, below the card's default of {} W", state, watts),
          smi(gpu, std::format("--power-limit={}", watts))};
}

Finding persistence(const GpuFacts& gpu) {
  if (!gpu.persistent) return {"Persistence", kUnread};
  if (*gpu.persistent != 0) return {"Persistence", "on"};
  return {"Persistence", "off, so each start may wait for the driver to load",
          smi(gpu, "--persistence-mode=1")};
}

Finding ecc(const GpuFacts& gpu) {
  if (!gpu.ecc) return {"ECC", "not offered"};
  if (*gpu.ecc == 0) return {"ECC", "off"};
  if (!gpu.uncorrected_errors) return {"ECC", "on"};
  if (*gpu.uncorrected_errors == 0) return {"ECC", "on, with no uncorrected error"};
  return {"ECC", std::format("on; uncorrected errors: {}", *gpu.uncorrected_errors),
          "sudo reboot  (the card then retires its bad memory; replace it if they return)"};
}

std::vector<Finding> gpu_findings(const MachineFacts& machine) {
  if (!machine.gpu) {
    std::vector<Finding> findings{
        {"GPU", "none that CUDA can use, so the CPU does the work"},
        {"Driver", machine.why_no_gpu,
         "with an NVIDIA GPU: sudo ubuntu-drivers install  (on Debian, sudo apt install nvidia-driver)"}};
    for (const char* topic : {"Bus", "GPU clock", "Power", "Persistence", "ECC", "NVDEC"})
      findings.push_back({topic, "no GPU"});
    return findings;
  }
  const GpuFacts& gpu = *machine.gpu;
  return {{"GPU", std::format("{}; {:.1f} of {:.1f} GB free", gpu.name, gpu.free_bytes / 1e9,
                              (gpu.free_bytes + gpu.used_bytes) / 1e9)},
          {"Driver", gpu.driver.empty() ? "works, but NVML cannot be read" : gpu.driver},
          bus(gpu),
          clocks(gpu),
          power(gpu),
          persistence(gpu),
          ecc(gpu),
          nvdec(gpu)};
}

Finding opengl(const MachineFacts& machine) {
  if (!machine.gl.renderer.empty()) return {"OpenGL", machine.gl.renderer};
  return {"OpenGL", "EGL offers no version 3.2 here; only the console needs it",
          "run this on the desktop; if it still says so: sudo apt install libegl-mesa0 libgl1-mesa-dri"};
}

Finding interop(const MachineFacts& machine) {
  if (machine.gl.interop) return {"Interop", "CUDA writes OpenGL's buffers"};
  if (!machine.gpu) return {"Interop", "no GPU"};
  if (machine.gl.renderer.empty()) return {"Interop", "no OpenGL"};
  return {"Interop", "OpenGL runs on another device, so the console uploads what it draws",
          "__NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia voxwatch console"};
}

Finding cpu_clock(const KernelFacts& kernel) {
  if (kernel.governor.empty()) return {"CPU clock", "not this system's to set"};
  const bool slow = kernel.governor == "powersave" || kernel.governor == "conservative";
  return {"CPU clock", "the governor is " + kernel.governor,
          slow ? "sudo cpupower frequency-set -g performance" : ""};
}

Finding numa(const MachineFacts& machine, const PlacementSettings& placement) {
  Finding finding{"NUMA"};
  for (const NumaNode& node : machine.numa) {
    finding.state += std::format("{}node {}: {} cores, {:.0f} GB", finding.state.empty() ? "" : "; ",
                                 node.number, node.cores, node.bytes / 1e9);
  }
  if (machine.numa.size() < 2 || !machine.gpu || !machine.gpu->numa_node) return finding;
  const int node = *machine.gpu->numa_node;
  finding.state += std::format("; the GPU is on node {}", node);
  if (!placement.numa || placement.preferred_node != node)
    finding.remedy = std::format("add --set cpu.numa.enabled=true --set cpu.numa.preferred_node={}", node);
  return finding;
}

Finding huge_pages(const KernelFacts& kernel) {
  if (kernel.huge_pages != "never")
    return {"Huge pages", kernel.huge_pages.empty() ? kUnread : kernel.huge_pages};
  return {"Huge pages", "never, so pictures are slow to pin",
          "echo madvise | sudo tee /sys/kernel/mm/transparent_hugepage/enabled"};
}

Finding socket_buffers(const KernelFacts& kernel) {
  constexpr std::int64_t kWantedBytes = 4 << 20;  // an 8K camera's key frame
  if (!kernel.most_receive_bytes || !kernel.most_send_bytes) return {"Socket buffers", kUnread};
  Finding finding{"Socket buffers",
                  std::format("up to {} KiB to receive, {} KiB to send", *kernel.most_receive_bytes / 1024,
                              *kernel.most_send_bytes / 1024)};
  for (const auto& [key, bytes] :
       {std::pair{"rmem_max", *kernel.most_receive_bytes}, {"wmem_max", *kernel.most_send_bytes}}) {
    if (bytes >= kWantedBytes) continue;
    finding.remedy +=
        std::format("{} net.core.{}={}", finding.remedy.empty() ? "sudo sysctl -w" : "", key, kWantedBytes);
  }
  if (!finding.remedy.empty()) finding.state += "; a network camera's key frame may not fit";
  return finding;
}

Finding mtu(const NetworkLink& link) {
  constexpr int kJumbo = 9000;
  constexpr int kFastMegabits = 10'000;
  Finding finding{"MTU", std::format("{}: {} bytes", link.name, link.mtu)};
  if (link.megabits_per_s) finding.state += std::format(" at {} Mbit/s", *link.megabits_per_s);
  if (link.mtu < kJumbo && link.megabits_per_s >= kFastMegabits) finding.remedy = mtu_remedy(link, kJumbo);
  return finding;
}

}  // namespace

std::string mtu_remedy(const NetworkLink& link, int bytes) {
  return std::format("sudo ip link set dev {} mtu {}  (only if the switch and the cameras take it too)",
                     shell_word(link.name), bytes);
}

std::vector<Finding> diagnose(const MachineFacts& machine, const Settings& settings) {
  std::vector<Finding> findings = gpu_findings(machine);
  findings.push_back({"Software decoders", listed(machine.software_decoders, "and")});
  findings.push_back(opengl(machine));
  findings.push_back(interop(machine));
  findings.push_back({"CPU", machine.cpu});
  findings.push_back(cpu_clock(machine.kernel));
  findings.push_back(numa(machine, settings.placement));
  findings.push_back(huge_pages(machine.kernel));
  findings.push_back(socket_buffers(machine.kernel));
  for (const NetworkLink& link : machine.kernel.links) findings.push_back(mtu(link));
  if (machine.kernel.links.empty()) findings.push_back({"MTU", "no network is up"});
  return findings;
}

}  // namespace voxwatch
