#include "tests/core/capture/footage.h"

extern "C" {
#include <libavutil/pixdesc.h>
}

#include <cstring>
#include <stdexcept>

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch::testing {
namespace {

constexpr AVRational kMillisecond{1, 1000};
constexpr int kFrameDurationMs = 40;

void require(int status) {
  if (status < 0) throw std::runtime_error("writing footage: " + ffmpeg::error_text(status));
}

ffmpeg::CodecHandle open_encoder(const Footage& footage, const AVFormatContext& output) {
  const AVCodec* codec = avcodec_find_encoder_by_name(footage.codec.c_str());
  ffmpeg::CodecHandle encoder = ffmpeg::new_codec(codec);
  encoder->width = footage.size.width;
  encoder->height = footage.size.height;
  encoder->pix_fmt = av_get_pix_fmt(footage.layout.c_str());
  encoder->time_base = kMillisecond;
  encoder->max_b_frames = footage.b_frames;
  if ((output.oformat->flags & AVFMT_GLOBALHEADER) != 0) encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  require(avcodec_open2(encoder.get(), codec, nullptr));
  return encoder;
}

void tag_rotation(AVCodecParameters& parameters, std::array<int, 4> turn) {
  constexpr int kOne = 1 << 16;
  const auto [a, b, c, d] = turn;
  const std::array<std::int32_t, 9> matrix{a * kOne, b * kOne, 0, c * kOne, d * kOne, 0, 0, 0, 1 << 30};
  const AVPacketSideData* tag =
      av_packet_side_data_new(&parameters.coded_side_data, &parameters.nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX, sizeof matrix, 0);
  std::memcpy(tag->data, matrix.data(), sizeof matrix);
}

ffmpeg::FrameHandle paint(const Footage& footage, int index) {
  ffmpeg::FrameHandle frame = ffmpeg::new_frame();
  frame->width = footage.size.width;
  frame->height = footage.size.height;
  frame->format = av_get_pix_fmt(footage.layout.c_str());
  frame->pts = footage.stamps_ms[index];
  require(av_frame_get_buffer(frame.get(), 0));
  // Samples are written by a bitwise or, and chroma is left at zero.
  std::memset(frame->buf[0]->data, 0, frame->buf[0]->size);
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame->format));
  const int components = (layout->flags & AV_PIX_FMT_FLAG_RGB) != 0 ? 3 : 1;
  for (int y = 0; y < frame->height; ++y) {
    std::vector<std::uint16_t> row(frame->width);
    for (int x = 0; x < frame->width; ++x) row[x] = footage.grey(index, x, y);
    for (int component = 0; component < components; ++component) {
      av_write_image_line(row.data(), frame->data, frame->linesize, layout, 0, y, component, frame->width);
    }
  }
  return frame;
}

void encode(const AVFrame* frame, AVCodecContext& encoder, AVFormatContext& output) {
  require(avcodec_send_frame(&encoder, frame));
  const ffmpeg::PacketHandle packet = ffmpeg::new_packet();
  while (avcodec_receive_packet(&encoder, packet.get()) >= 0) {
    packet->duration = kFrameDurationMs;
    av_packet_rescale_ts(packet.get(), kMillisecond, output.streams[0]->time_base);
    require(av_interleaved_write_frame(&output, packet.get()));
  }
}

}  // namespace

std::filesystem::path write_footage(const std::filesystem::path& file, const Footage& footage) {
  ffmpeg::silence_log();
  const std::string url = ffmpeg::file_url(file);
  AVFormatContext* opened = nullptr;
  require(avformat_alloc_output_context2(&opened, nullptr, nullptr, url.c_str()));
  const ffmpeg::OutputHandle output(opened);
  const ffmpeg::CodecHandle encoder = open_encoder(footage, *output);
  AVStream* stream = avformat_new_stream(output.get(), nullptr);
  stream->time_base = kMillisecond;
  require(avcodec_parameters_from_context(stream->codecpar, encoder.get()));
  if (footage.display_matrix) tag_rotation(*stream->codecpar, *footage.display_matrix);
  if ((output->oformat->flags & AVFMT_NOFILE) == 0)
    require(avio_open(&output->pb, url.c_str(), AVIO_FLAG_WRITE));
  require(avformat_write_header(output.get(), nullptr));
  for (int i = 0; i < std::ssize(footage.stamps_ms); ++i) encode(paint(footage, i).get(), *encoder, *output);
  encode(nullptr, *encoder, *output);
  require(av_write_trailer(output.get()));
  return file;
}

}  // namespace voxwatch::testing
