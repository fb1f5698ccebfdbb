#include "core/recording/matroska_muxer.h"

#include <algorithm>
#include <cmath>

#include "core/capture/sink_output.h"

namespace voxwatch {

bool can_remux(const CodedStream& stream) {
  if (stream.parameters->codec_id == AV_CODEC_ID_RAWVIDEO) return false;
  try {
    const MatroskaMuxer trial(stream, [](std::string_view) {});
    return true;
  } catch (const PacketRefused&) {
    return false;
  }
}

MatroskaMuxer::MatroskaMuxer(const CodedStream& stream, Sink sink)
    : output_(std::make_shared<ffmpeg::SinkOutput>("matroska", std::move(sink))) {
  AVStream* video = &output_->stream();
  check(avcodec_parameters_copy(video->codecpar, stream.parameters.get()));
  video->codecpar->codec_tag = 0;  // it was the other container's
  video->sample_aspect_ratio = video->codecpar->sample_aspect_ratio;
  const AVCodecDescriptor* codec = avcodec_descriptor_get(video->codecpar->codec_id);
  reorders_ = codec == nullptr || (codec->props & AV_CODEC_PROP_REORDER) != 0;
  check(avformat_write_header(output_->muxer(), nullptr));
}

void MatroskaMuxer::add(const AVPacket& packet, double source_time_s) {
  const ffmpeg::PacketHandle copy = ffmpeg::new_packet();
  check(av_packet_ref(copy.get(), &packet));
  const std::int64_t stamp = std::llround(source_time_s / av_q2d(output_->stream().time_base));
  // Matroska keeps no decoding times, but its muxer wants some that never fall or pass the showing times.
  if (!reorders_) last_stamp_ = std::max(last_stamp_, stamp);
  copy->dts = last_stamp_;
  copy->pts = std::max(last_stamp_, stamp);
  copy->duration = 0;
  copy->stream_index = 0;
  check(av_write_frame(output_->muxer(), copy.get()));
}

void MatroskaMuxer::flush() {
  check(av_write_frame(output_->muxer(), nullptr));
  check(output_->flush());
}

void MatroskaMuxer::check(int status) {
  output_->rethrow_sink_failure();
  if (status < 0) throw PacketRefused("a video cannot be stored: " + ffmpeg::error_text(status));
}

}  // namespace voxwatch
