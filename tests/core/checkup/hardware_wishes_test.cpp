#include "core/checkup/hardware_wishes.h"

#include <gtest/gtest.h>

#include "core/settings/unused_keys.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

Finding compared(const std::string& key, const std::string& value) {
  MachineFacts machine;
  GpuFacts& gpu = machine.gpu.emplace();
  gpu.bus_id = "01:00.0";
  gpu.persistent = 0;
  gpu.ecc = 0;
  gpu.power_limit_mw = 300'000;
  gpu.most_power_limit_mw = 450'000;
  gpu.clock_mhz = gpu.most_clock_mhz = 1980;
  machine.kernel.most_receive_bytes = 8 << 20;
  machine.kernel.most_send_bytes = 1 << 20;
  machine.kernel.links.push_back({"eth0", 1500});
  const std::vector<Assignment> wish{{key, value}};
  return compare_wishes(machine, wish).at(0);
}

TEST(HardwareWishes, AShortfallGetsTheCommandThatMendsIt) {
  EXPECT_EQ(compared("gpu.power.power_limit_w", "450").remedy,
            "sudo nvidia-smi -i 01:00.0 --power-limit=450");
  EXPECT_EQ(compared("gpu.power.persistence_mode", "yes").remedy,
            "sudo nvidia-smi -i 01:00.0 --persistence-mode=1");
  EXPECT_EQ(compared("network.tcp.buffer_size_mb", "4").remedy, "sudo sysctl -w net.core.wmem_max=4194304");
  EXPECT_TRUE(mentions(compared("network.udp.mtu", "9000").remedy, {"dev eth0 mtu 9000"}));
}

TEST(HardwareWishes, OneThatIsMetOrCannotBeGetsNone) {
  EXPECT_EQ(compared("gpu.power.ecc_enabled", "false").remedy, "");
  const Finding beyond = compared("gpu.power.clock_lock_mhz", "2100");
  EXPECT_EQ(beyond.remedy, "");
  EXPECT_TRUE(mentions(beyond.state, {"is 2100", "no more than 1980"}));
}

TEST(HardwareWishes, EachKeyThatSendsTheUserToTheDoctorIsCompared) {
  for (const UnusedKey& unused : unused_keys()) {
    if (unused.reason.find("doctor") == std::string_view::npos) continue;
    const std::string key(unused.key);
    EXPECT_TRUE(mentions(compared(key, unused.form.fits("true") ? "true" : "1").state, {key}));
  }
}

}  // namespace
}  // namespace voxwatch::testing
