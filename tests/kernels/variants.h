// The ways in which the kernels can run: on each instruction set of this CPU, and on a GPU.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <ostream>
#include <string>

#include "kernels/cuda/kernels.h"

namespace voxwatch {

struct Variant {
  std::string name;
  std::int64_t highway_target = 0;
  std::optional<cuda::LaunchOptions> launch;
};

inline void PrintTo(const Variant& variant, std::ostream* out) {
  *out << variant.name;
}

std::vector<Variant> cpu_variants();
std::vector<Variant> cuda_variants();

// With no GPU a CUDA variant skips, or fails where VOXWATCH_REQUIRE_GPU is set.
class KernelTest : public ::testing::TestWithParam<Variant> {
 protected:
  void SetUp() override;
  void TearDown() override;

  // Both assert that the kernels are the variant's own.
  static std::vector<std::unique_ptr<MotionKernel>> motion_kernels(std::span<const MotionSetup> setups);
  static std::unique_ptr<CarveKernel> carve_kernel(const CarveCapacity& capacity);
};

}  // namespace voxwatch
