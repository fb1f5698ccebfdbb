// Decodes one camera's Matroska segments. It goes on from one into the next, as frames that come after a key
// frame may need those before it. Include it from source files only. One thread at a time.
#pragma once

#include <filesystem>

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch {

class SegmentDecoder {
 public:
  // False where it cannot be decoded.
  bool open(const std::filesystem::path& file);
  // Whether the decoder runs, and so may hold frames back.
  bool busy() const { return codec_ != nullptr; }

  void skip_packet();
  void feed_packet(double source_time_s);
  // The frames that are held back then come out, and it is no longer busy after the last.
  void drain();
  // Null where it needs another packet. Valid until the next call.
  const AVFrame* next();
  double source_time_s() const;

 private:
  bool read_packet();

  ffmpeg::InputHandle input_;
  ffmpeg::CodecHandle codec_;
  ffmpeg::PacketHandle packet_ = ffmpeg::new_packet();
  ffmpeg::FrameHandle frame_ = ffmpeg::new_frame();
  bool draining_ = false;
};

}  // namespace voxwatch
