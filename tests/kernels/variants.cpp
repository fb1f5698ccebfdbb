#include "tests/kernels/variants.h"

#include <hwy/targets.h>

#include <string_view>
#include <typeinfo>

#include "kernels/cpu/kernels.h"
#include "kernels/cpu/pixel_loops.h"
#include "kernels/cuda/device.h"
#include "tests/support/gpu.h"

namespace voxwatch {
namespace {

template <class Kernel>
void expect_of_variant(const Kernel& kernel, const Variant& variant) {
  const std::string_view type = typeid(kernel).name();
  EXPECT_NE(type.find(variant.launch ? "Cuda" : "Cpu"), std::string_view::npos) << type;
}

}  // namespace

// A target that the loops are not compiled for falls back to another, which the name gives away.
std::vector<Variant> cpu_variants() {
  std::vector<Variant> variants;
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const std::int64_t target = left & -left;
    hwy::SetSupportedTargetsForTest(target);
    if (cpu::instruction_set() == hwy::TargetName(target))
      variants.push_back({hwy::TargetName(target), target});
  }
  hwy::SetSupportedTargetsForTest(0);
  return variants;
}

std::vector<Variant> cuda_variants() {
  return {
      {"Default", 0, cuda::LaunchOptions{}},
      {"Blocks32OneStream", 0,
       cuda::LaunchOptions{
           .threads_per_block = 32, .blocks_per_sm = 1, .streams = 1, .batch_size = 2, .use_graphs = false}},
      {"Blocks256", 0, cuda::LaunchOptions{.threads_per_block = 256, .blocks_per_sm = 2, .streams = 2}}};
}

void KernelTest::SetUp() {
  if (!GetParam().launch) {
    hwy::SetSupportedTargetsForTest(GetParam().highway_target);
    ASSERT_EQ(cpu::instruction_set(), GetParam().name);
    return;
  }
  const cuda::DeviceSearch search = cuda::find_device(GetParam().launch->device);
  if (!search.found) testing::skip_or_fail_without_gpu(search.text);
}

void KernelTest::TearDown() {
  hwy::SetSupportedTargetsForTest(0);
}

std::vector<std::unique_ptr<MotionKernel>> KernelTest::motion_kernels(std::span<const MotionSetup> setups) {
  std::vector<std::unique_ptr<MotionKernel>> kernels;
  if (GetParam().launch) {
    kernels = cuda::MotionDevice(*GetParam().launch).make_kernels(setups);
  } else {
    for (const MotionSetup& setup : setups) kernels.push_back(cpu::make_motion_kernel(setup));
  }
  for (const auto& kernel : kernels) expect_of_variant(*kernel, GetParam());
  return kernels;
}

std::unique_ptr<CarveKernel> KernelTest::carve_kernel(const CarveCapacity& capacity) {
  auto kernel = GetParam().launch ? cuda::make_carve_kernel(*GetParam().launch, capacity)
                                  : cpu::make_carve_kernel(capacity);
  expect_of_variant(*kernel, GetParam());
  return kernel;
}

}  // namespace voxwatch
