// Decodes the pictures of one local file with FFmpeg, reading on past damage. It never opens a network
// address, even one that a playlist names. Include it from source files only. One thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <utility>

#include "core/capture/coded_packet.h"
#include "core/capture/ffmpeg_handles.h"
#include "core/capture/frame_source.h"
#include "core/capture/nvdec.h"

namespace voxwatch {

class FileDecoder {
 public:
  enum class Content : std::uint8_t { kVideo, kStill };

  // Throws InputError where the file holds no pictures that can be decoded. Where `decoding` names a GPU,
  // this or the first next() may throw NvdecRefusal.
  FileDecoder(const std::filesystem::path& file, Content content, Decoding decoding);

  // In the order shown, and valid until the next call. Null at the end.
  const AVFrame* next();
  // Those that the decoder has been given since the last call.
  std::vector<std::shared_ptr<const AVPacket>> take_packets() { return std::exchange(given_, {}); }

  const AVFormatContext& container() const { return *input_; }
  const AVStream& stream() const { return *stream_; }
  // How many the file holds, of which stream() is one.
  std::ptrdiff_t videos() const;
  // Null in software.
  Nvdec* nvdec() const { return nvdec_.get(); }
  int damaged_frames() const { return damaged_frames_; }
  // Once next() has reached the end: whether the file promised more than it held.
  bool ended_early() const;

 private:
  void open_container(const std::filesystem::path& file, Content content);
  void open_codec(const std::filesystem::path& file, Decoding decoding);
  const AVFrame* decode();
  void feed_codec();

  ffmpeg::InputHandle input_;
  const AVStream* stream_ = nullptr;
  std::unique_ptr<Nvdec> nvdec_;  // outlives the codec and the frame, which use its stream
  ffmpeg::CodecHandle codec_;
  ffmpeg::PacketHandle packet_ = ffmpeg::new_packet();
  ffmpeg::FrameHandle frame_ = ffmpeg::new_frame();
  std::vector<std::shared_ptr<const AVPacket>> given_;
  int damaged_frames_ = 0;
  double furthest_packet_s_ = 0;
  bool read_failed_ = false;
  bool last_packet_broken_ = false;
  bool draining_ = false;
  bool begun_ = false;
};

}  // namespace voxwatch
