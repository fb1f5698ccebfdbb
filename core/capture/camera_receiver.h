// Keeps a live camera connected, for ever, and queues its coded frames. It has a thread of its own, so that
// arrivals are timed truly, and the camera is heard, however long decoding takes. Any thread.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "core/capture/capture_clock.h"
#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

struct CodedFrame {
  std::shared_ptr<const AVPacket> packet;  // stamped with its capture, in microseconds of the steady clock
  std::shared_ptr<const AVCodecParameters> video;
  bool after_break = false;  // a key frame, which does not follow from the frames before it
  double arrival_s = 0;
};

class CameraReceiver {
 public:
  CameraReceiver(SiteCamera camera, const LiveSettings& settings);

  // Nothing where none has come in that time.
  std::optional<CodedFrame> take(double wait_s);
  Link link() const;
  // Each follows the camera's name.
  std::vector<std::string> take_notices();

 private:
  void run(const std::stop_token& stop);
  void receive(const std::stop_token& stop);
  void note_loss(const std::string& cause);
  void note_clock();
  void push(CodedFrame frame, bool only_key_frames);
  void skip_oldest();
  void tell(std::string text);

  SiteCamera camera_;
  LiveSettings settings_;
  CaptureClock clock_;  // the thread's alone

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<CodedFrame> queue_;
  std::size_t queued_bytes_ = 0;
  bool broken_ = true;  // nothing can be decoded before the next key frame
  double asked_at_s_ = 0;
  double lost_at_s_ = 0;
  Link link_;
  std::vector<std::string> notices_;
  std::jthread thread_;
};

}  // namespace voxwatch
