// A mediamtx of the test's own, which serves RTSP on 127.0.0.1 and nothing else. It keeps its ports when it
// is started again. One thread.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tests/support/program.h"

namespace voxwatch::testing {

// What its sender reports go by. To pass on the publisher's, it serves nothing for the first five seconds.
enum class SenderClock : std::uint8_t { kOwn, kPublishers };

class RtspServer {
 public:
  static constexpr const char* kPassword = "s3cr3t-w0rd";

  // It is running once this returns.
  explicit RtspServer(SenderClock clock = SenderClock::kOwn);

  // With the user and password that it asks for.
  std::string address(const std::string& password = kPassword) const;

  void start();
  void kill() { program_.reset(); }
  // Its connections stay open, and nothing moves on them.
  void stall() const;
  void resume() const;

 private:
  ScratchFolder folder_;
  int port_;
  std::optional<Program> program_;
};

}  // namespace voxwatch::testing
