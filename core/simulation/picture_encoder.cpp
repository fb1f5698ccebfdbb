#include "core/simulation/picture_encoder.h"

#include <cstring>
#include <stdexcept>

namespace voxwatch {

PictureEncoder::PictureEncoder(AVCodecID codec, PictureFormat format, double fps) {
  ffmpeg::silence_log();
  const AVCodec* encoder = avcodec_find_encoder(codec);
  if (encoder == nullptr)
    throw std::runtime_error(std::string("FFmpeg has no encoder for ") + avcodec_get_name(codec));
  codec_ = ffmpeg::new_codec(encoder);
  codec_->width = format.size.width;
  codec_->height = format.size.height;
  const AVPixelFormat deep = codec == AV_CODEC_ID_PNG ? AV_PIX_FMT_GRAY16BE : AV_PIX_FMT_GRAY16LE;
  codec_->pix_fmt = format.bits > 8 ? deep : AV_PIX_FMT_GRAY8;
  codec_->color_range = AVCOL_RANGE_JPEG;
  codec_->framerate = av_d2q(fps, 1'000'000);
  codec_->time_base = av_inv_q(codec_->framerate);
  codec_->gop_size = 1;
  codec_->flags |= AV_CODEC_FLAG_BITEXACT;
  if (codec == AV_CODEC_ID_PNG) codec_->compression_level = 1;  // noise does not repay a longer search
  if (codec == AV_CODEC_ID_FFV1) codec_->level = 3;             // its slices decode in parallel
  require_success(avcodec_open2(codec_.get(), encoder, nullptr), "opening an encoder");
}

AVPacket& PictureEncoder::encode(const PictureView& picture, std::int64_t frame) {
  const ffmpeg::FrameHandle input = ffmpeg::new_frame();
  input->width = codec_->width;
  input->height = codec_->height;
  input->format = codec_->pix_fmt;
  input->pts = frame;
  require_success(av_frame_get_buffer(input.get(), 0), "allocating a picture");
  const std::size_t row_bytes = picture.format.row_bytes();
  for (int y = 0; y < input->height; ++y) {
    const auto* from = picture.row<std::uint8_t>(y);
    std::uint8_t* to = input->data[0] + static_cast<std::ptrdiff_t>(y) * input->linesize[0];
    if (codec_->pix_fmt == AV_PIX_FMT_GRAY16BE) {
      for (std::size_t i = 0; i < row_bytes; ++i) to[i] = from[i ^ 1U];
    } else {
      std::memcpy(to, from, row_bytes);
    }
  }
  require_success(avcodec_send_frame(codec_.get(), input.get()), "encoding a picture");
  require_success(avcodec_receive_packet(codec_.get(), packet_.get()), "encoding a picture");
  return *packet_;
}

void require_success(int code, const std::string& action) {
  if (code < 0) throw std::runtime_error(action + ": " + ffmpeg::error_text(code));
}

}  // namespace voxwatch
