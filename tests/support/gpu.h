// What a test that needs a GPU does without one.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <string>

namespace voxwatch::testing {

// The caller must then return.
inline void skip_or_fail_without_gpu(const std::string& reason) {
  if (std::getenv("VOXWATCH_REQUIRE_GPU") != nullptr)
    FAIL() << "VOXWATCH_REQUIRE_GPU is set, but: " << reason;
  GTEST_SKIP() << "no CUDA device: " << reason;
}

}  // namespace voxwatch::testing
