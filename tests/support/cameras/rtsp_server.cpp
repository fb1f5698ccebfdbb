#include "tests/support/cameras/rtsp_server.h"

#include <csignal>
#include <format>
#include <stdexcept>
#include <thread>

#include "tests/support/free_port.h"

namespace voxwatch::testing {
namespace {

// Left to itself, it would serve six protocols on every interface, and multicast.
constexpr std::string_view kConfiguration = R"(logDestinations: [file]
logFile: {3}
api: false
metrics: false
pprof: false
playback: false
rtmp: false
hls: false
webrtc: false
srt: false
rtsp: true
rtspEncryption: "no"
rtspTransports: [tcp, udp]
rtspAddress: 127.0.0.1:{0}
rtpAddress: 127.0.0.1:{0}
rtcpAddress: 127.0.0.1:{1}
authInternalUsers:
- user: admin
  pass: {2}
  permissions: [action: publish, action: read]
paths:
  camera:
    useAbsoluteTimestamp: {4}
)";

}  // namespace

RtspServer::RtspServer(SenderClock clock) : port_(lasting_port()) {
  folder_.write("mediamtx.yml", std::format(kConfiguration, port_, port_ + 1, kPassword,
                                            (folder_ / "log").string(), clock == SenderClock::kPublishers));
  start();
}

std::string RtspServer::address(const std::string& password) const {
  return std::format("rtsp://admin:{}@127.0.0.1:{}/camera", password, port_);
}

void RtspServer::start() {
  folder_.write("log", "");
  program_.emplace(VOXWATCH_MEDIAMTX, std::vector<std::string>{folder_ / "mediamtx.yml"});
  for (int tries = 0; folder_.read("log").find("[RTSP]") == std::string::npos; ++tries) {
    if (tries == 3000) throw std::runtime_error("mediamtx did not start: " + folder_.read("log"));
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

void RtspServer::stall() const {
  program_->signal(SIGSTOP);
}

void RtspServer::resume() const {
  program_->signal(SIGCONT);
}

}  // namespace voxwatch::testing
