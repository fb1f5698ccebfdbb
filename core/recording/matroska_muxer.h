// Puts a video's packets into Matroska, unchanged and with no seeking back, so that any beginning of the file
// can be played. One thread at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string_view>

#include "core/capture/coded_packet.h"

namespace voxwatch {

namespace ffmpeg {
class SinkOutput;
}

// The muxer's own failure, as over a damaged packet. The disk is not to blame.
class PacketRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Whether Matroska can hold it, and it is compressed at all.
bool can_remux(const CodedStream& stream);

class MatroskaMuxer {
 public:
  using Sink = std::function<void(std::string_view)>;

  // All calls throw what the sink throws, or PacketRefused.
  MatroskaMuxer(const CodedStream& stream, Sink sink);
  MatroskaMuxer(const MatroskaMuxer&) = delete;
  MatroskaMuxer& operator=(const MatroskaMuxer&) = delete;

  void add(const AVPacket& packet, double source_time_s);
  // The sink has then had every packet.
  void flush();

 private:
  void check(int status);

  std::shared_ptr<ffmpeg::SinkOutput> output_;
  bool reorders_ = false;
  std::int64_t last_stamp_ = 0;
};

}  // namespace voxwatch
