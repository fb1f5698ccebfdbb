#include "core/capture/coded_packet.h"

#include <new>

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch {

std::shared_ptr<AVCodecParameters> copy_of(const AVCodecParameters& parameters) {
  std::shared_ptr<AVCodecParameters> copy(avcodec_parameters_alloc(),
                                          [](AVCodecParameters* owned) { avcodec_parameters_free(&owned); });
  if (!copy || avcodec_parameters_copy(copy.get(), &parameters) < 0) throw std::bad_alloc();
  return copy;
}

std::shared_ptr<const CodedStream> coded_stream(const AVStream& stream, std::int64_t first_stamp) {
  return std::make_shared<const CodedStream>(copy_of(*stream.codecpar), stream.time_base.num,
                                             stream.time_base.den, first_stamp);
}

std::shared_ptr<const AVPacket> shared_packet(const AVPacket& packet) {
  ffmpeg::PacketHandle copy = ffmpeg::new_packet();
  if (av_packet_ref(copy.get(), &packet) < 0) throw std::bad_alloc();
  return copy;
}

}  // namespace voxwatch
