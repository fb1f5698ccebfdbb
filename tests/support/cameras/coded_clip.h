// Footage that has been encoded once, for a stand-in camera to send over and over. Immutable.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/capture/coded_packet.h"
#include "core/capture/picture_pool.h"

namespace voxwatch::testing {

inline constexpr int kClipFps = 30;

struct CodedClip {
  std::shared_ptr<const AVCodecParameters> video;
  std::vector<std::shared_ptr<const AVPacket>> frames;
};

enum class ClipCodec : std::uint8_t { kH264, kJpeg };

// `paint` fills an 8-bit picture. H.264 has a key frame every half second.
CodedClip encode_clip(ClipCodec codec, PictureSize size, int frames,
                      const std::function<void(int frame, const Picture&)>& paint);

// A second of footage. The left half of frame n has the grey level 40 + 6 n, and the right half 250.
CodedClip counting_clip(ClipCodec codec, PictureSize size);
int number_in_counting_clip(const Picture& picture);

}  // namespace voxwatch::testing
