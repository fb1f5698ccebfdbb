#include "core/checkup/hardware_wishes.h"

#include <cmath>
#include <format>

#include "core/files/scalars.h"
#include "core/settings/unused_keys.h"

namespace voxwatch {
namespace {

Finding finding(const Assignment& wish, const std::string& found, const std::string& remedy = "") {
  return {"Asked for", std::format("{} is {}; {}", wish.key, wish.value, found), remedy};
}

Finding gpu_switch(const Assignment& wish, std::optional<unsigned> state, const std::string& command,
                   const std::string& afterwards = "") {
  if (!state) return finding(wish, "this GPU does not tell");
  const bool wanted = parse_boolean(wish.value).value();
  return finding(wish, *state != 0 ? "it is on" : "it is off",
                 wanted == (*state != 0) ? "" : std::format("{}={:d}{}", command, wanted, afterwards));
}

// The driver rounds a clock to its own steps.
Finding gpu_amount(const Assignment& wish, std::optional<double> present, std::optional<double> most,
                   const char* unit, const std::string& command) {
  if (!present) return finding(wish, "this GPU does not tell");
  const double wanted = parse_real(wish.value).value();
  const std::string found = std::format("it is {:.0f} {}", *present, unit);
  if (most && wanted > *most)
    return finding(wish, std::format("{}, and this GPU allows no more than {:.0f}", found, *most));
  return finding(wish, found, std::abs(wanted - *present) <= wanted / 100 ? "" : command);
}

Finding gpu_wish(const Assignment& wish, const std::optional<GpuFacts>& gpu) {
  if (!gpu) return finding(wish, "there is no GPU");
  const std::string smi = std::format("sudo nvidia-smi -i {} --", gpu->bus_id);
  if (wish.key.ends_with("persistence_mode"))
    return gpu_switch(wish, gpu->persistent, smi + "persistence-mode");
  if (wish.key.ends_with("ecc_enabled"))
    return gpu_switch(wish, gpu->ecc, smi + "ecc-config", "  (then reboot)");
  const double value = parse_real(wish.value).value();
  if (wish.key.ends_with("clock_lock_mhz")) {
    return gpu_amount(wish, gpu->clock_mhz, gpu->most_clock_mhz, "MHz",
                      std::format("{0}lock-gpu-clocks={1:.0f},{1:.0f}", smi, value));
  }
  if (wish.key.ends_with("mem_clock_mhz")) {
    return gpu_amount(wish, gpu->memory_clock_mhz, gpu->most_memory_clock_mhz, "MHz",
                      std::format("{0}lock-memory-clocks={1:.0f},{1:.0f}", smi, value));
  }
  const auto watts = [](std::optional<unsigned> mw) {
    return mw ? std::optional(*mw / 1000.0) : std::nullopt;
  };
  return gpu_amount(wish, watts(gpu->power_limit_mw), watts(gpu->most_power_limit_mw), "W",
                    std::format("{}power-limit={}", smi, value));
}

Finding buffer_wish(const Assignment& wish, const KernelFacts& kernel) {
  if (!kernel.most_receive_bytes || !kernel.most_send_bytes)
    return finding(wish, "the limits cannot be read");
  const std::int64_t wanted = std::llround(parse_real(wish.value).value() * (1 << 20));
  std::string limits;
  if (*kernel.most_receive_bytes < wanted) limits += std::format(" net.core.rmem_max={}", wanted);
  if (*kernel.most_send_bytes < wanted) limits += std::format(" net.core.wmem_max={}", wanted);
  return finding(wish,
                 std::format("a socket may have {} KiB to receive and {} KiB to send",
                             *kernel.most_receive_bytes / 1024, *kernel.most_send_bytes / 1024),
                 limits.empty() ? "" : "sudo sysctl -w" + limits);
}

Finding mtu_wish(const Assignment& wish, const NetworkLink& link) {
  const std::int64_t wanted = parse_whole(wish.value).value();
  return finding(wish, std::format("{} has {}", link.name, link.mtu),
                 link.mtu >= wanted ? "" : mtu_remedy(link, static_cast<int>(wanted)));
}

}  // namespace

std::vector<Finding> compare_wishes(const MachineFacts& machine, std::span<const Assignment> assignments) {
  std::vector<Finding> findings;
  for (const Assignment& wish : unused_among(assignments)) {
    if (wish.key.starts_with("gpu.power.")) findings.push_back(gpu_wish(wish, machine.gpu));
    if (wish.key.starts_with("network.") && wish.key.ends_with(".buffer_size_mb"))
      findings.push_back(buffer_wish(wish, machine.kernel));
    if (wish.key != "network.udp.mtu") continue;
    for (const NetworkLink& link : machine.kernel.links) findings.push_back(mtu_wish(wish, link));
    if (machine.kernel.links.empty()) findings.push_back(finding(wish, "no network is up"));
  }
  return findings;
}

}  // namespace voxwatch
