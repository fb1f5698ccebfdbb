// Reads the headers of a live stream's frames, without decoding them: which are key frames, and what a
// decoder or a recording needs to begin at one. Include it from source files only. One thread at a time.
#pragma once

#include <memory>

#include "core/capture/ffmpeg_handles.h"

struct AVBSFContext;

namespace voxwatch {

class StreamHeaders {
 public:
  explicit StreamHeaders(const AVCodecParameters& video);

  // Takes each whole frame in turn, and sets its key flag.
  void read(AVPacket& frame);
  // A change gives another pointer.
  const std::shared_ptr<const AVCodecParameters>& video() const { return video_; }
  bool only_key_frames() const { return only_key_frames_; }

 private:
  void take_parameter_sets(const AVPacket& frame);

  std::shared_ptr<const AVCodecParameters> video_;
  bool only_key_frames_ = false;
  ffmpeg::CodecHandle context_ = ffmpeg::new_codec(nullptr);
  std::shared_ptr<AVCodecParserContext> parser_;  // these two are null for a codec that has none
  std::shared_ptr<AVBSFContext> extractor_;
};

}  // namespace voxwatch
