#include "core/recording/segment_decoder.h"

#include <bit>

#include "core/capture/video_codec.h"
#include "core/site/site.h"

namespace voxwatch {

bool SegmentDecoder::open(const std::filesystem::path& file) {
  ffmpeg::silence_log();
  AVFormatContext* input = nullptr;
  const int status =
      avformat_open_input(&input, ffmpeg::file_url(file).c_str(), av_find_input_format("matroska"), nullptr);
  input_.reset(input);
  if (status < 0 || input->nb_streams != 1) return false;
  if (codec_) return true;
  const AVCodecParameters* parameters = input->streams[0]->codecpar;
  const AVCodec* decoder = avcodec_find_decoder(parameters->codec_id);
  if (decoder == nullptr || parameters->codec_type != AVMEDIA_TYPE_VIDEO) return false;
  ffmpeg::CodecHandle codec = ffmpeg::new_codec(decoder);
  if (avcodec_parameters_to_context(codec.get(), parameters) < 0) return false;
  codec->max_pixels = std::int64_t{kMaxPictureSide} * kMaxPictureSide;
  codec->flags |= AV_CODEC_FLAG_UNALIGNED;
  // Matroska does not say how far H.264 reorders, and the decoder would learn it by losing a frame.
  if (parameters->codec_id == AV_CODEC_ID_H264) codec->has_b_frames = 4;
  if (avcodec_open2(codec.get(), decoder, nullptr) < 0) return false;
  codec_ = std::move(codec);
  draining_ = false;
  return true;
}

bool SegmentDecoder::read_packet() {
  av_packet_unref(packet_.get());
  return av_read_frame(input_.get(), packet_.get()) >= 0;
}

void SegmentDecoder::skip_packet() {
  read_packet();
}

// A decoder hands a packet's stamp on to its frame unread, so the stamp can carry the exact time.
void SegmentDecoder::feed_packet(double source_time_s) {
  if (!codec_ || !read_packet()) return;
  packet_->pts = std::bit_cast<std::int64_t>(source_time_s);
  packet_->dts = AV_NOPTS_VALUE;
  avcodec_send_packet(codec_.get(), packet_.get());  // what the source could not decode is left out again
}

double SegmentDecoder::source_time_s() const {
  return std::bit_cast<double>(frame_->pts);
}

void SegmentDecoder::drain() {
  draining_ = true;
  avcodec_send_packet(codec_.get(), nullptr);
}

const AVFrame* SegmentDecoder::next() {
  constexpr int kMostFailuresInARow = 1000;
  for (int failures = 0; codec_ && failures < kMostFailuresInARow; ++failures) {
    const int status = avcodec_receive_frame(codec_.get(), frame_.get());
    if (status >= 0) {
      crop_as_container_asks(*codec_, *frame_);
      return frame_.get();
    }
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) break;
  }
  if (draining_) codec_.reset();
  return nullptr;
}

}  // namespace voxwatch
