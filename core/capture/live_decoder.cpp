#include "core/capture/live_decoder.h"

#include <algorithm>

#include "core/capture/video_codec.h"

namespace voxwatch {
namespace {

// One thread keeps up with smaller pictures, and each further one adds a frame's latency.
constexpr int kLeastPixelsForThreads = 4'000'000;
constexpr int kMostThreads = 4;

}  // namespace

LiveDecoder::LiveDecoder(Decoding decoding, std::optional<PictureSize> size)
    : decoding_(decoding), frame_threads_(size && size->width * size->height >= kLeastPixelsForThreads) {}

void LiveDecoder::send(const CodedFrame& frame) {
  if (nvdec_ && nvdec_->refused()) {
    refusal_ = nvdec_->refusal().what();
    keep_to_software();
  }
  if (frame.after_break) close();
  if (!codec_ && (frame.packet->flags & AV_PKT_FLAG_KEY) != 0) open(*frame.video);
  if (!codec_ || avcodec_send_packet(codec_.get(), frame.packet.get()) < 0) ++damaged_;
}

const AVFrame* LiveDecoder::receive() {
  while (codec_) {
    const int status = avcodec_receive_frame(codec_.get(), frame_.get());
    if (status == AVERROR(EAGAIN)) break;
    // What a decoder conceals would look like motion.
    if (status >= 0 && !is_damaged(*frame_) && frame_->pts != AV_NOPTS_VALUE) return frame_.get();
    ++damaged_;
    if (status < 0) break;
  }
  return nullptr;
}

void LiveDecoder::keep_to_software() {
  decoding_.gpu.reset();
  if (nvdec_) close();
}

void LiveDecoder::open(const AVCodecParameters& video) {
  CodecRequest request{{1, 1'000'000}, std::min(decoding_.threads, kMostThreads), frame_threads_};
  if (decoding_.gpu) {
    try {
      nvdec_ = std::make_unique<Nvdec>(*decoding_.gpu, video);
      request.nvdec = nvdec_.get();
      codec_ = open_video_codec(video, request);
      return;
    } catch (const NvdecRefusal& refusal) {
      refusal_ = refusal.what();
      keep_to_software();
      request.nvdec = nullptr;
    }
  }
  codec_ = open_video_codec(video, request);
}

void LiveDecoder::close() {
  av_frame_unref(frame_.get());
  codec_.reset();
  nvdec_.reset();
}

}  // namespace voxwatch
