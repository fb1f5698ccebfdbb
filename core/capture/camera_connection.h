// One connection to a live camera, which gives its coded frames with what is known of their times. A watchdog
// ends every wait. Include it from source files only. One thread; any may ask it to stop.
#pragma once

#include <optional>
#include <stdexcept>
#include <stop_token>

#include "core/capture/capture_clock.h"
#include "core/capture/ffmpeg_handles.h"
#include "core/capture/live_address.h"

namespace voxwatch {

// The text says why, and never holds the address.
class ConnectionLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ReceivedFrame {
  ffmpeg::PacketHandle packet;
  FrameStamps stamps;
};

// The steady clock's time, which is that of all FrameStamps.
double steady_now_s();

class CameraConnection {
 public:
  // This and read() throw ConnectionLost.
  CameraConnection(const SiteCamera& camera, const LiveSettings& settings, std::stop_token stop);
  ~CameraConnection();
  CameraConnection(const CameraConnection&) = delete;
  CameraConnection& operator=(const CameraConnection&) = delete;

  const AVCodecParameters& video() const { return *stream_->codecpar; }
  ReceivedFrame read();

 private:
  static int must_give_up(void* connection);
  int open(const SiteCamera& camera, const char* device_format);
  void allow(double wait_s);
  void read_piece();
  FrameStamps stamps_of_piece() const;
  [[noreturn]] void fail(int status) const;

  LiveProtocol protocol_;
  LiveSettings settings_;
  std::stop_token stop_;
  double allowed_s_ = 0, give_up_at_s_ = 0;
  const AVStream* stream_ = nullptr;
  ffmpeg::PacketHandle piece_ = ffmpeg::new_packet();
  std::optional<ReceivedFrame> begun_;
  ffmpeg::InputHandle input_;  // last, as closing it still asks must_give_up()
};

}  // namespace voxwatch
