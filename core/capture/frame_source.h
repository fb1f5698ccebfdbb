// Where one camera's frames come from. One thread reads; any thread may interrupt.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/capture/coded_packet.h"
#include "core/capture/picture_pool.h"
#include "kernels/common/vector.h"

namespace voxwatch {

class RemoteMotion;

enum class SourceKind : std::uint8_t { kVideo, kImages, kDetections, kSimulation };

struct SourceInfo {
  SourceKind kind = SourceKind::kVideo;
  std::optional<PictureFormat> format;  // as a player shows it; a table of detections has none
  double fps = 0;                       // nominal, and 0 where unknown; frames carry their own times
  double first_time_s = 0;
  std::optional<double> last_time_s;  // an estimate, for progress
  std::optional<int> gpu;             // the number of the GPU in whose memory its pictures lie, if they do
  bool brings_pictures = false;       // it takes none from the pool
  bool live = false;                  // a camera, which sets its own pace and has no end
  std::optional<PictureSize> remote_size;  // of its pictures, where they stay on another machine
};

// What next() needs, with room for `count` pictures. Nothing for a table.
inline std::optional<PicturePool> pool_for(const SourceInfo& source, int count,
                                           const HostAllocator& on_host) {
  if (!source.format) return std::nullopt;
  if (source.brings_pictures) count = 0;
  if (source.gpu) return PicturePool::on_device(*source.format, count, *source.gpu);
  return PicturePool(*source.format, count, on_host);
}

// How video is decoded.
struct Decoding {
  int threads = 1;         // in software
  std::optional<int> gpu;  // whose NVDEC is tried first
  bool lends = false;      // a picture may be the decoder's own pageable buffer, in place of the pool's
};

struct Frame {
  double source_time_s = 0;              // grows from frame to frame
  Picture picture;                       // from a source of pictures
  std::vector<Vec2> points;              // from a table of detections
  CodedPackets coded;                    // from a video
  std::shared_ptr<RemoteMotion> remote;  // in place of all three, where another machine judges the frame
};

// How a live source stands with its camera.
struct Link {
  std::string trouble;           // why it gives no frames; empty while it does, and before the first try
  bool unfit = false;            // the camera answers, but its pictures cannot be used
  std::int64_t frames_lost = 0;  // on the way, or not decoded; from the start
  bool ended = false;            // no frame will come again
};

class FrameSource {
 public:
  FrameSource() = default;
  virtual ~FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;

  virtual const SourceInfo& info() const = 0;

  // Nothing at the end, or once interrupted. A fault is thrown: InputError where the input is to blame.
  // A source of pictures takes one from `pool`, which has its format; a table is given none.
  // A live source also gives nothing when no frame has come for a moment; it is then asked again.
  virtual std::optional<Frame> next(PicturePool* pool) = 0;

  // Any thread.
  virtual Link link() const { return {}; }

  // What the user should hear of and that does not stop the source, such as a damaged frame. Reader's thread.
  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

  void interrupt() { interrupted_ = true; }
  bool interrupted() const { return interrupted_; }

 protected:
  void notice(std::string text) { notices_.push_back(std::move(text)); }

 private:
  std::atomic<bool> interrupted_ = false;
  std::vector<std::string> notices_;
};

}  // namespace voxwatch
