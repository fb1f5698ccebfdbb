// An HTTP MJPEG camera on 127.0.0.1, for one client at a time. It has a thread of its own; any may call it.
#pragma once

#include <mutex>
#include <string>
#include <thread>

#include "tests/support/cameras/coded_clip.h"
#include "tests/support/cameras/loopback_socket.h"

namespace voxwatch::testing {

class MjpegServer {
 public:
  // Its port refuses connections until start().
  MjpegServer() : port_(listener_.bind_to(0)) {}

  std::string address() const { return "http://admin:s3cr3t@127.0.0.1:" + std::to_string(port_) + "/video"; }
  void start();
  // From the next frame on. With an empty clip it hangs, and closes nothing.
  void show(CodedClip clip);
  // Sent in place of the stream, where it is not empty.
  void answer(std::string reply);
  std::string last_request() const;

 private:
  void serve(int client, const std::stop_token& stop);
  std::string part(std::size_t frame) const;

  LoopbackSocket listener_;
  int port_;
  mutable std::mutex mutex_;
  CodedClip clip_;
  std::string reply_, request_;
  std::jthread thread_;
};

}  // namespace voxwatch::testing
