#include "core/export/video_writer.h"

#include <array>
#include <stdexcept>

#include "core/capture/sink_output.h"
#include "core/files/output_file.h"

namespace voxwatch {
namespace {

constexpr double kBitsPerPixel = 0.15;  // thin lines need more than footage does

}  // namespace

class VideoWriter::Parts {
 public:
  Parts(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs, int width,
        int height, int fps)
      : file_(file, inputs), output_("mp4", [this](std::string_view bytes) { file_.write(bytes); }) {
    ffmpeg::silence_log();
    open_encoder(width, height, fps);
    open_muxer();
    scaler_.reset(sws_getContext(width, height, AV_PIX_FMT_RGB32, width, height, codec_->pix_fmt,
                                 SWS_BILINEAR, nullptr, nullptr, nullptr));
    if (!scaler_) throw std::bad_alloc();
  }

  void add(const std::uint8_t* pixels, std::ptrdiff_t row_bytes) {
    const ffmpeg::FrameHandle frame = ffmpeg::new_frame();
    frame->width = codec_->width;
    frame->height = codec_->height;
    frame->format = codec_->pix_fmt;
    frame->pts = frames_++;
    check(av_frame_get_buffer(frame.get(), 0));
    const std::array<const std::uint8_t*, 4> planes{pixels};
    const std::array<int, 4> strides{static_cast<int>(row_bytes)};
    check(sws_scale(scaler_.get(), planes.data(), strides.data(), 0, frame->height, frame->data,
                    frame->linesize));
    encode(frame.get());
  }

  void commit() {
    encode(nullptr);
    check(av_write_trailer(output_.muxer()));
    check(output_.flush());
    file_.commit();
  }

 private:
  void open_encoder(int width, int height, int fps) {
    const AVCodec* encoder = avcodec_find_encoder_by_name("libopenh264");
    if (encoder == nullptr) encoder = avcodec_find_encoder(AV_CODEC_ID_H264);
    if (encoder == nullptr) throw std::runtime_error("this FFmpeg has no encoder for H.264");
    codec_ = ffmpeg::new_codec(encoder);
    codec_->width = width;
    codec_->height = height;
    codec_->pix_fmt = AV_PIX_FMT_YUV420P;
    codec_->colorspace = AVCOL_SPC_SMPTE170M;  // as the scaler converts
    codec_->color_range = AVCOL_RANGE_MPEG;
    codec_->framerate = {fps, 1};
    codec_->time_base = {1, fps};
    codec_->gop_size = 2 * fps;
    codec_->bit_rate = static_cast<std::int64_t>(kBitsPerPixel * width * height * fps);
    codec_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    check(avcodec_open2(codec_.get(), encoder, nullptr));
  }

  // In fragments, which need no seeking back.
  void open_muxer() {
    AVStream* video = &output_.stream();
    check(avcodec_parameters_from_context(video->codecpar, codec_.get()));
    video->time_base = codec_->time_base;
    AVDictionary* options = nullptr;
    av_dict_set(&options, "movflags", "frag_keyframe+empty_moov+default_base_moof", 0);
    const int status = avformat_write_header(output_.muxer(), &options);
    av_dict_free(&options);
    check(status);
  }

  void encode(const AVFrame* frame) {
    check(avcodec_send_frame(codec_.get(), frame));
    const ffmpeg::PacketHandle packet = ffmpeg::new_packet();
    for (;;) {
      const int status = avcodec_receive_packet(codec_.get(), packet.get());
      if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return;
      check(status);
      packet->duration = 1;
      av_packet_rescale_ts(packet.get(), codec_->time_base, output_.stream().time_base);
      check(av_interleaved_write_frame(output_.muxer(), packet.get()));
    }
  }

  void check(int status) const {
    output_.rethrow_sink_failure();
    if (status < 0) throw std::runtime_error("the video cannot be encoded: " + ffmpeg::error_text(status));
  }

  OutputFile file_;
  ffmpeg::SinkOutput output_;
  ffmpeg::CodecHandle codec_;
  ffmpeg::ScalerHandle scaler_;
  std::int64_t frames_ = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs,
                         int width, int height, int fps)
    : parts_(std::make_unique<Parts>(file, inputs, width, height, fps)) {}

VideoWriter::~VideoWriter() = default;

void VideoWriter::add(const std::uint8_t* pixels, std::ptrdiff_t row_bytes) {
  parts_->add(pixels, row_bytes);
}

void VideoWriter::commit() {
  parts_->commit();
}

}  // namespace voxwatch
