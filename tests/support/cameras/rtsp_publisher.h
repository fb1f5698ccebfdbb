// Publishes a clip to an RTSP server in real time, over and over, as a camera would. It finds the server
// again when that has been away. It has a thread of its own.
#pragma once

#include <chrono>
#include <string>
#include <thread>

#include "tests/support/cameras/coded_clip.h"

namespace voxwatch::testing {

struct Publication {
  std::string address;
  CodedClip clip;
  std::chrono::system_clock::time_point first_captured;  // a whole millisecond
  std::chrono::milliseconds delay{0};                    // from a frame's capture to its sending
  std::chrono::milliseconds clock_error{0};              // in its sender reports
};

class RtspPublisher {
 public:
  explicit RtspPublisher(Publication publication);

 private:
  void publish(std::stop_token stop) const;

  Publication publication_;
  std::jthread thread_;
};

}  // namespace voxwatch::testing
