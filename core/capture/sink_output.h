// One of FFmpeg's muxers, with one stream, that writes to a function and never seeks back. Include it from
// source files only. One thread at a time.
#pragma once

#include <exception>
#include <functional>
#include <string_view>

#include "core/capture/ffmpeg_handles.h"

namespace voxwatch::ffmpeg {

class SinkOutput {
 public:
  using Sink = std::function<void(std::string_view)>;

  // `format` is the muxer's name. Throws std::bad_alloc.
  SinkOutput(const char* format, Sink sink);
  SinkOutput(const SinkOutput&) = delete;
  SinkOutput& operator=(const SinkOutput&) = delete;

  AVFormatContext* muxer() const { return muxer_.get(); }
  AVStream& stream() const { return *muxer_->streams[0]; }
  // Hands the sink all that has been muxed, and gives FFmpeg's status.
  int flush();
  // What the sink throws must not pass through FFmpeg, so it is kept for this.
  void rethrow_sink_failure() const;

 private:
  struct Close {
    void operator()(AVFormatContext* muxer) const;
  };

  static int write(void* output, const std::uint8_t* bytes, int count);

  Sink sink_;
  std::exception_ptr sink_failure_;
  std::unique_ptr<AVFormatContext, Close> muxer_;
};

}  // namespace voxwatch::ffmpeg
