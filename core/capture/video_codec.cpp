#include "core/capture/video_codec.h"

#include <algorithm>
#include <format>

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

}  // namespace voxwatch
