// Decodes a live camera's frames through breaks and changes of codec. What NVDEC refuses is decoded in
// software. Include it from source files only. One thread at a time.
#pragma once

#include "core/capture/camera_receiver.h"
#include "core/capture/nvdec.h"

namespace voxwatch {

class LiveDecoder {
 public:
  LiveDecoder(Decoding decoding, std::optional<PictureSize> size);

  // Throws InputError where the codec cannot be decoded.
  void send(const CodedFrame& frame);
  // Valid until the next call of either. Null where it needs another frame.
  const AVFrame* receive();

  // From the next key frame on.
  void keep_to_software();
  // Null in software.
  Nvdec* nvdec() const { return nvdec_.get(); }
  // Both count since the last call. The refusal follows "as".
  int take_damaged() { return std::exchange(damaged_, 0); }
  std::string take_refusal() { return std::exchange(refusal_, {}); }

 private:
  void open(const AVCodecParameters& video);
  void close();

  Decoding decoding_;
  bool frame_threads_;
  std::unique_ptr<Nvdec> nvdec_;  // outlives the codec and the frame, which use its stream
  ffmpeg::CodecHandle codec_;
  ffmpeg::FrameHandle frame_ = ffmpeg::new_frame();
  int damaged_ = 0;
  std::string refusal_;
};

}  // namespace voxwatch
