#include "core/capture/sink_output.h"

#include <new>

namespace voxwatch::ffmpeg {

SinkOutput::SinkOutput(const char* format, Sink sink) : sink_(std::move(sink)) {
  constexpr int kBufferBytes = 1 << 16;
  AVFormatContext* muxer = nullptr;
  if (avformat_alloc_output_context2(&muxer, nullptr, format, nullptr) < 0) throw std::bad_alloc();
  muxer_.reset(muxer);
  auto* buffer = static_cast<unsigned char*>(av_malloc(kBufferBytes));
  muxer->pb = avio_alloc_context(buffer, kBufferBytes, 1, this, nullptr, write, nullptr);
  if (buffer == nullptr || muxer->pb == nullptr || avformat_new_stream(muxer, nullptr) == nullptr)
    throw std::bad_alloc();
}

int SinkOutput::flush() {
  avio_flush(muxer_->pb);
  return muxer_->pb->error;
}

void SinkOutput::rethrow_sink_failure() const {
  if (sink_failure_) std::rethrow_exception(sink_failure_);
}

void SinkOutput::Close::operator()(AVFormatContext* muxer) const {
  if (muxer->pb != nullptr) av_freep(static_cast<void*>(&muxer->pb->buffer));
  avio_context_free(&muxer->pb);
  avformat_free_context(muxer);
}

int SinkOutput::write(void* output, const std::uint8_t* bytes, int count) {
  auto& self = *static_cast<SinkOutput*>(output);
  try {
    self.sink_({reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(count)});
    return count;
  } catch (...) {
    self.sink_failure_ = std::current_exception();
    return AVERROR(EIO);
  }
}

}  // namespace voxwatch::ffmpeg
