// Opens FFmpeg's decoder for a file's or a camera's video. Include it from source files only. Any thread.
#pragma once

#include <string>

#include "core/capture/ffmpeg_handles.h"
#include "core/capture/nvdec.h"

namespace voxwatch {

struct CodecRequest {
  AVRational tick{};
  int threads = 1;
  bool frame_threads = true;  // quicker, but each holds a frame back
  Nvdec* nvdec = nullptr;     // must outlive the codec
};

// Throws NvdecRefusal where it was to use NVDEC, and else InputError, with no place.
ffmpeg::CodecHandle open_video_codec(const AVCodecParameters& video, const CodecRequest& request);

inline bool is_damaged(const AVFrame& frame) {
  return frame.decode_error_flags != 0 || (frame.flags & AV_FRAME_FLAG_CORRUPT) != 0;
}

// A decoder applies only its own stream's crop.
void crop_as_container_asks(const AVCodecContext& codec, AVFrame& frame);

}  // namespace voxwatch
