#include "tests/support/cameras/coded_clip.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch::testing {
namespace {

void require(int status) {
  if (status < 0) throw std::runtime_error("encoding a clip: " + ffmpeg::error_text(status));
}

ffmpeg::CodecHandle open_encoder(ClipCodec codec, PictureSize size) {
  const bool jpeg = codec == ClipCodec::kJpeg;
  const AVCodec* encoder = avcodec_find_encoder_by_name(jpeg ? "mjpeg" : "libopenh264");
  ffmpeg::CodecHandle context = ffmpeg::new_codec(encoder);
  context->width = size.width;
  context->height = size.height;
  context->pix_fmt = jpeg ? AV_PIX_FMT_YUVJ420P : AV_PIX_FMT_YUV420P;
  context->time_base = {1, kClipFps};
  context->framerate = {kClipFps, 1};
  context->gop_size = kClipFps / 2;
  context->bit_rate = std::int64_t{size.width} * size.height * kClipFps / 2;
  context->thread_count = 1;
  context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  require(avcodec_open2(context.get(), encoder, nullptr));
  return context;
}

}  // namespace

CodedClip encode_clip(ClipCodec codec, PictureSize size, int frames,
                      const std::function<void(int frame, const Picture&)>& paint) {
  ffmpeg::silence_log();
  const ffmpeg::CodecHandle encoder = open_encoder(codec, size);
  const Picture picture = PicturePool({size}, 1).take();
  const ffmpeg::PacketHandle packet = ffmpeg::new_packet();
  CodedClip clip;
  for (int i = 0; i < frames; ++i) {
    const ffmpeg::FrameHandle frame = ffmpeg::new_frame();
    frame->width = size.width;
    frame->height = size.height;
    frame->format = encoder->pix_fmt;
    frame->pts = i;
    require(av_frame_get_buffer(frame.get(), 0));
    std::memset(frame->buf[0]->data, 128, frame->buf[0]->size);
    paint(i, picture);
    for (int y = 0; y < size.height; ++y)
      std::copy_n(picture.row<std::uint8_t>(y), size.width, frame->data[0] + y * frame->linesize[0]);
    require(avcodec_send_frame(encoder.get(), frame.get()));
    require(avcodec_receive_packet(encoder.get(), packet.get()));
    clip.frames.push_back(shared_packet(*packet));
  }
  const std::shared_ptr<AVCodecParameters> video(
      avcodec_parameters_alloc(), [](AVCodecParameters* owned) { avcodec_parameters_free(&owned); });
  require(avcodec_parameters_from_context(video.get(), encoder.get()));
  clip.video = video;
  return clip;
}

CodedClip counting_clip(ClipCodec codec, PictureSize size) {
  return encode_clip(codec, size, kClipFps, [&](int frame, const Picture& picture) {
    for (int y = 0; y < size.height; ++y) {
      std::fill_n(picture.row<std::uint8_t>(y), size.width, 250);
      std::fill_n(picture.row<std::uint8_t>(y), size.width / 2, 40 + 6 * frame);
    }
  });
}

int number_in_counting_clip(const Picture& picture) {
  const PictureSize size = picture.format.size;
  return (picture.row<std::uint8_t>(size.height / 2)[size.width / 4] - 40 + 3) / 6;
}

}  // namespace voxwatch::testing
