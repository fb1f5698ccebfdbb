#include <gtest/gtest.h>
#include <unistd.h>

#include <string>

#include "core/monitoring/cpu_probe.h"
#include "core/monitoring/gpu_probe.h"
#include "tests/support/gpu.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

// A core that this process may use, and one that it cannot, which is always busy.
std::string stat_with(int user, int idle) {
  return "cpu  9 9 9 9 9 9 9 9 0 0\ncpu" + std::to_string(sched_getcpu()) + " " + std::to_string(user) +
         " 0 0 " + std::to_string(idle) + " 0 0 0 0 0 0\ncpu5000 " + std::to_string(user + idle) +
         " 0 0 0 0 0 0 0 0 0\nintr 5\n";
}

TEST(CpuProbe, GivesTheBusyShareOfItsOwnCoresSinceTheLastReading) {
  const ScratchFolder proc;
  proc.write("stat", stat_with(1000, 1000));
  proc.write("self/statm", "900 250 3 4 0 5 0\n");
  CpuProbe probe(proc.path());
  SystemLoad load;
  probe.read_into(load);
  EXPECT_FALSE(load.cpu_percent);
  EXPECT_EQ(load.process_bytes, 250.0 * getpagesize());
  proc.write("stat", stat_with(1025, 1075));
  probe.read_into(load);
  EXPECT_EQ(load.cpu_percent, 25);
}

TEST(CpuProbe, GivesNothingWhereTheCountersAreMissingOrStandStill) {
  const ScratchFolder proc;
  CpuProbe probe(proc.path());
  SystemLoad load;
  for (int reading = 0; reading < 3; ++reading) {
    probe.read_into(load);
    EXPECT_FALSE(load.cpu_percent);
    EXPECT_FALSE(load.process_bytes);
    proc.write("stat", stat_with(0, 0));
  }
}

TEST(GpuProbe, GivesNothingForADeviceThatIsNotThere) {
  SystemLoad load;
  GpuProbe(9999).read_into(load);
  EXPECT_FALSE(load.gpu_percent || load.gpu_used_bytes || load.gpu_celsius || load.gpu_watts);
}

TEST(GpuProbe, ReadsTheFirstCudaDeviceThroughNvml) {
  const GpuProbe probe(0);
  if (!probe.found()) {
    skip_or_fail_without_gpu("NVML is missing, or does not know CUDA's device 0");
    return;
  }
  SystemLoad load;
  probe.read_into(load);
  ASSERT_TRUE(load.gpu_percent && load.gpu_total_bytes && load.gpu_celsius && load.gpu_watts);
  EXPECT_LE(*load.gpu_percent, 100);
  EXPECT_GT(*load.gpu_total_bytes, 1e9);
  EXPECT_LT(load.gpu_used_bytes, load.gpu_total_bytes);
  EXPECT_NEAR(*load.gpu_celsius, 60, 55);
  EXPECT_NEAR(*load.gpu_watts, 750, 749);
}

}  // namespace
}  // namespace voxwatch::testing
