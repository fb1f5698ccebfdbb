#include "core/codecs/preview_codec.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch {
namespace {

constexpr int kQuantiser = 4;  // from 2, the finest, to 31

void check(int status) {
  if (status < 0) throw std::runtime_error("a preview cannot be encoded: " + ffmpeg::error_text(status));
}

ffmpeg::CodecHandle open_encoder(PictureSize size) {
  ffmpeg::silence_log();
  const AVCodec* encoder = avcodec_find_encoder(AV_CODEC_ID_MJPEG);
  ffmpeg::CodecHandle codec = ffmpeg::new_codec(encoder);
  codec->width = size.width;
  codec->height = size.height;
  codec->pix_fmt = AV_PIX_FMT_YUV420P;  // it has no grey
  codec->color_range = AVCOL_RANGE_JPEG;
  codec->time_base = {1, 1};
  codec->flags |= AV_CODEC_FLAG_QSCALE;
  codec->thread_count = 1;
  check(avcodec_open2(codec.get(), encoder, nullptr));
  return codec;
}

}  // namespace

StoredPreview PreviewEncoder::encode(const Preview& preview) {
  const auto [width, height] = preview.size;
  if (!codec_ || codec_->width != width || codec_->height != height) codec_ = open_encoder(preview.size);
  StoredPreview stored{.binning = preview.binning, .bits = preview.bits};
  if (preview.bits > 8) {  // a thermal camera may use a sliver of its range
    const auto [darkest, brightest] = std::ranges::minmax(preview.pixels);
    stored.black = darkest;
    stored.white = std::max<int>(brightest, darkest + 255);
  }

  const ffmpeg::FrameHandle frame = ffmpeg::new_frame();
  frame->format = codec_->pix_fmt;
  frame->width = width;
  frame->height = height;
  frame->quality = kQuantiser * FF_QP2LAMBDA;
  frame->pts = count_++;
  check(av_frame_get_buffer(frame.get(), 0));
  const float gain = 255.0F / static_cast<float>(stored.white - stored.black);
  for (std::ptrdiff_t y = 0; y < height; ++y) {
    const std::uint16_t* row = preview.pixels.data() + y * width;
    std::transform(row, row + width, frame->data[0] + y * frame->linesize[0],
                   [gain, black = stored.black](int level) {
                     return static_cast<std::uint8_t>(static_cast<float>(level - black) * gain);
                   });
  }
  for (const int plane : {1, 2})
    std::memset(frame->data[plane], 128,
                static_cast<std::size_t>(frame->linesize[plane]) * ((height + 1) / 2));

  const ffmpeg::PacketHandle packet = ffmpeg::new_packet();
  check(avcodec_send_frame(codec_.get(), frame.get()));
  check(avcodec_receive_packet(codec_.get(), packet.get()));
  stored.jpeg.assign(reinterpret_cast<const char*>(packet->data), packet->size);
  return stored;
}

std::shared_ptr<const Preview> decode_preview(const StoredPreview& stored) {
  constexpr std::int64_t kMostPixels = 1 << 24;
  ffmpeg::silence_log();
  const AVCodec* decoder = avcodec_find_decoder(AV_CODEC_ID_MJPEG);
  const ffmpeg::CodecHandle codec = ffmpeg::new_codec(decoder);
  codec->max_pixels = kMostPixels;
  const ffmpeg::PacketHandle packet = ffmpeg::new_packet();
  const ffmpeg::FrameHandle frame = ffmpeg::new_frame();
  if (stored.jpeg.empty() || stored.binning < 1 || stored.bits < 8 || stored.bits > 16 ||
      av_new_packet(packet.get(), static_cast<int>(stored.jpeg.size())) < 0) {
    return nullptr;
  }
  std::ranges::copy(stored.jpeg, packet->data);
  if (avcodec_open2(codec.get(), decoder, nullptr) < 0 ||
      avcodec_send_packet(codec.get(), packet.get()) < 0 ||
      avcodec_receive_frame(codec.get(), frame.get()) < 0) {
    return nullptr;
  }

  auto preview =
      std::make_shared<Preview>(PictureSize{frame->width, frame->height}, stored.binning, stored.bits);
  std::array<std::uint16_t, 256> levels{};
  for (std::int64_t i = 0; i < std::ssize(levels); ++i)
    levels[i] = std::clamp<std::int64_t>(stored.black + i * (std::int64_t{stored.white} - stored.black) / 255,
                                         0, (1 << stored.bits) - 1);
  preview->pixels.resize(static_cast<std::size_t>(frame->width) * frame->height);
  for (std::ptrdiff_t y = 0; y < frame->height; ++y) {
    const std::uint8_t* row = frame->data[0] + y * frame->linesize[0];
    std::transform(row, row + frame->width, preview->pixels.begin() + y * frame->width,
                   [&](std::uint8_t level) { return levels[level]; });
  }
  return preview;
}

}  // namespace voxwatch
