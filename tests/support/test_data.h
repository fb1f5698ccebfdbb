// Finds the real footage, which is not part of the project, through VOXWATCH_TEST_DATA.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace voxwatch::testing {

// Empty where the variable is not set.
inline std::filesystem::path test_data() {
  const char* folder = std::getenv("VOXWATCH_TEST_DATA");
  return folder != nullptr ? folder : "";
}

}  // namespace voxwatch::testing

#define SKIP_WITHOUT_TEST_DATA() \
  if (voxwatch::testing::test_data().empty()) GTEST_SKIP() << "VOXWATCH_TEST_DATA is not set"
