// Compresses grey pictures without loss, each on its own. One thread at a time.
#pragma once

#include <cstdint>

#include "core/capture/ffmpeg_handles.h"
#include "kernels/common/picture_view.h"

namespace voxwatch {

class PictureEncoder {
 public:
  // `codec` is FFV1 or PNG. One tick of the time base is one frame.
  PictureEncoder(AVCodecID codec, PictureFormat format, double fps);

  const AVCodecContext& context() const { return *codec_; }

  // The packet lasts until the next call.
  AVPacket& encode(const PictureView& picture, std::int64_t frame);

 private:
  ffmpeg::CodecHandle codec_;
  ffmpeg::PacketHandle packet_ = ffmpeg::new_packet();
};

// Throws std::runtime_error where FFmpeg's `code` is an error.
void require_success(int code, const std::string& action);

}  // namespace voxwatch
