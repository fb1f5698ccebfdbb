// An RTSP, HTTP MJPEG or V4L2 camera as a source. It never ends: while the camera is away, next() gives
// nothing and link() says why. Its pictures keep one format, to which others of the same shape are scaled.
#pragma once

#include <chrono>
#include <memory>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

// A frame's source time is that of its capture, counted from the origin. Earlier frames are left out.
class LiveSource : public FrameSource {
 public:
  using Instant = std::chrono::steady_clock::time_point;

  Instant origin() const { return origin_; }
  // Before the first next(). A site's cameras share one.
  void set_origin(Instant origin) { origin_ = origin; }

  // Any thread may call these three. While it is idle it stays connected, but decodes and gives nothing.
  void set_idle(bool idle) { idle_ = idle; }
  // For good: from the next key frame on, it decodes in software, into the host's memory.
  void leave_gpu() { left_gpu_ = true; }
  // The time that next() has spent on frames, from the start.
  double decoding_s() const { return decoding_s_; }

 protected:
  bool idle() const { return idle_; }
  bool left_gpu() const { return left_gpu_; }
  void add_decoding(double seconds) { decoding_s_ += seconds; }

 private:
  std::atomic<bool> idle_ = false, left_gpu_ = false;
  std::atomic<double> decoding_s_ = 0;
  Instant origin_ = std::chrono::steady_clock::now();
};

// Waits a few seconds at most for a first picture, which sets the depth; with none it is 8 bits. Throws
// InputError for an address that cannot be used, or where neither the camera nor a picture gives the size.
std::unique_ptr<LiveSource> open_live_source(const SiteCamera& camera, const LiveSettings& settings,
                                             Decoding decoding = {});

// For a reader that cannot wait for ever: the next frame of any source, and nothing only at its end. Throws
// InputError where a camera gives none for 15 s.
std::optional<Frame> await_frame(FrameSource& source, PicturePool* pool);

}  // namespace voxwatch
