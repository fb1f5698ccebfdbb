#include "core/capture/stream_headers.h"

extern "C" {
#include <libavcodec/bsf.h>
}

#include <algorithm>
#include <new>
#include <span>

#include "core/capture/coded_packet.h"

namespace voxwatch {

StreamHeaders::StreamHeaders(const AVCodecParameters& video) : video_(copy_of(video)) {
  const AVCodecDescriptor* codec = avcodec_descriptor_get(video.codec_id);
  only_key_frames_ = codec == nullptr || (codec->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
  if (only_key_frames_) return;
  if (avcodec_parameters_to_context(context_.get(), &video) < 0) throw std::bad_alloc();
  parser_.reset(av_parser_init(video.codec_id), av_parser_close);
  if (parser_) parser_->flags |= PARSER_FLAG_COMPLETE_FRAMES;

  AVBSFContext* extractor = nullptr;
  if (av_bsf_alloc(av_bsf_get_by_name("extract_extradata"), &extractor) < 0) throw std::bad_alloc();
  extractor_.reset(extractor, [](AVBSFContext* owned) { av_bsf_free(&owned); });
  if (avcodec_parameters_copy(extractor->par_in, &video) < 0 || av_bsf_init(extractor) < 0)
    extractor_.reset();
}

void StreamHeaders::read(AVPacket& frame) {
  constexpr int kHeadersAloneBytes = 512;  // some cameras send them under a stamp of their own
  bool key = only_key_frames_;
  if (parser_) {
    std::uint8_t* whole = nullptr;
    int bytes = 0;
    av_parser_parse2(parser_.get(), context_.get(), &whole, &bytes, frame.data, frame.size, AV_NOPTS_VALUE,
                     AV_NOPTS_VALUE, -1);
    key = parser_->key_frame == 1 || (parser_->key_frame == -1 && parser_->pict_type == AV_PICTURE_TYPE_I);
  }
  if (key) frame.flags |= AV_PKT_FLAG_KEY;
  if (extractor_ && (key || frame.size < kHeadersAloneBytes)) take_parameter_sets(frame);
}

// Those that the camera announced may be missing, or out of date.
void StreamHeaders::take_parameter_sets(const AVPacket& frame) {
  const ffmpeg::PacketHandle packet = ffmpeg::new_packet();
  if (av_packet_ref(packet.get(), &frame) < 0 || av_bsf_send_packet(extractor_.get(), packet.get()) < 0 ||
      av_bsf_receive_packet(extractor_.get(), packet.get()) < 0) {
    return;
  }
  std::size_t bytes = 0;
  const std::uint8_t* sets = av_packet_get_side_data(packet.get(), AV_PKT_DATA_NEW_EXTRADATA, &bytes);
  if (sets == nullptr ||
      std::ranges::equal(std::span(sets, bytes), std::span(video_->extradata, video_->extradata_size))) {
    return;
  }
  const std::shared_ptr<AVCodecParameters> video = copy_of(*video_);
  av_freep(static_cast<void*>(&video->extradata));
  video->extradata = static_cast<std::uint8_t*>(av_mallocz(bytes + AV_INPUT_BUFFER_PADDING_SIZE));
  if (video->extradata == nullptr) throw std::bad_alloc();
  std::copy_n(sets, bytes, video->extradata);
  video->extradata_size = static_cast<int>(bytes);
  video_ = video;
}

}  // namespace voxwatch
