#include "core/capture/video_codec.h"

extern "C" {
#include <libavutil/intreadwrite.h>
}

#include <algorithm>
#include <format>
#include <utility>

#include "core/files/input_error.h"
#include "core/site/site.h"

namespace voxwatch {

ffmpeg::CodecHandle open_video_codec(const AVCodecParameters& video, const CodecRequest& request) {
  Nvdec* nvdec = request.nvdec;
  const AVCodec* decoder = nvdec != nullptr ? nvdec->decoder() : avcodec_find_decoder(video.codec_id);
  ffmpeg::CodecHandle codec;
  int status = AVERROR_DECODER_NOT_FOUND;
  if (decoder != nullptr) {
    codec = ffmpeg::new_codec(decoder);
    status = avcodec_parameters_to_context(codec.get(), &video);
    codec->pkt_timebase = request.tick;
    codec->thread_count = nvdec != nullptr ? 1 : std::max(request.threads, 1);
    if (!request.frame_threads) codec->thread_type = FF_THREAD_SLICE;
    codec->max_pixels = std::int64_t{kMaxPictureSide} * kMaxPictureSide;
    codec->flags |= AV_CODEC_FLAG_UNALIGNED;  // else a left crop is rounded, and every pixel shifts
    if (nvdec != nullptr) nvdec->attach(*codec);
  }
  if (status >= 0) status = avcodec_open2(codec.get(), decoder, nullptr);
  if (status >= 0) return codec;
  if (nvdec != nullptr) throw nvdec->refusal();
  throw InputError(std::format("its {} pictures cannot be decoded: {}", avcodec_get_name(video.codec_id),
                               ffmpeg::error_text(status)));
}

void crop_as_container_asks(const AVCodecContext& codec, AVFrame& frame) {
  const AVPacketSideData* crop =
      av_packet_side_data_get(codec.coded_side_data, codec.nb_coded_side_data, AV_PKT_DATA_FRAME_CROPPING);
  if (crop == nullptr || crop->size < 16) return;
  const std::size_t top = AV_RL32(crop->data);
  const std::size_t bottom = AV_RL32(crop->data + 4);
  const std::size_t left = AV_RL32(crop->data + 8);
  const std::size_t right = AV_RL32(crop->data + 12);
  // A frame on a GPU still carries the codec's own crop at the top and the left.
  if (std::cmp_greater_equal(frame.crop_top + top + bottom, frame.height) ||
      std::cmp_greater_equal(frame.crop_left + left + right, frame.width)) {
    return;
  }
  frame.crop_top += top;
  frame.crop_bottom = bottom;
  frame.crop_left += left;
  frame.crop_right = right;
  av_frame_apply_cropping(&frame, AV_FRAME_CROP_UNALIGNED);
}

}  // namespace voxwatch
