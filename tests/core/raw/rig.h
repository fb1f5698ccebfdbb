// What the tests of raw frames share.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <functional>
#include <string>
#include <thread>

#include "tests/support/eventually.h"
#include "tests/support/free_port.h"

namespace voxwatch::testing {

// Its parameter is true for TCP, which UCX is then held to, here and in the programs that a test starts.
class OverEachTransport : public ::testing::TestWithParam<bool> {
 protected:
  OverEachTransport() { GetParam() ? setenv("UCX_TLS", "tcp", 1) : unsetenv("UCX_TLS"); }
  void TearDown() override { unsetenv("UCX_TLS"); }

  static std::string transport() { return GetParam() ? "tcp (lo)" : "shared memory (cma)"; }
};

inline std::string transport_name(const ::testing::TestParamInfo<bool>& tcp) {
  return tcp.param ? "Tcp" : "SharedMemory";
}

}  // namespace voxwatch::testing
