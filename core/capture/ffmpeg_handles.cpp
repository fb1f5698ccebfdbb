#include "core/capture/ffmpeg_handles.h"

#include <array>
#include <mutex>
#include <new>

namespace voxwatch::ffmpeg {
namespace {

template <class Object>
std::unique_ptr<Object, Release> owned(Object* object) {
  if (object == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Object, Release>(object);
}

}  // namespace

CodecHandle new_codec(const AVCodec* codec) {
  return owned(avcodec_alloc_context3(codec));
}

FrameHandle new_frame() {
  return owned(av_frame_alloc());
}

PacketHandle new_packet() {
  return owned(av_packet_alloc());
}

std::string error_text(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

std::string file_url(const std::filesystem::path& file) {
  return "file:" + file.string();
}

void silence_log() {
  static std::once_flag once;
  std::call_once(once, av_log_set_level, AV_LOG_QUIET);
}

}  // namespace voxwatch::ffmpeg
