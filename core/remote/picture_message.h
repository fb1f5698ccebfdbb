// One camera's preview or crop as one message. A preview goes as JPEG; a crop keeps the camera's own levels.
// Any thread, but an encoder is for one at a time.
#pragma once

#include <optional>

#include "core/codecs/preview_codec.h"
#include "core/remote/protocol.h"

namespace voxwatch::remote {

enum class PictureRole : std::uint8_t { kPreview, kRegion, kTrack };

// So that a crop of 16 bits fits a message.
inline constexpr int kMostCropSidePx = 2560;

struct Picture {
  int camera = 0;
  PictureRole role = PictureRole::kPreview;
  std::uint32_t track = 0;
  std::shared_ptr<const Preview> pixels;
};

Message pack_picture(const Picture& picture, std::uint64_t run, PreviewEncoder& encoder);

// Nothing where it is of another run. Throws DamagedData, also where it does not fit its camera.
std::optional<Picture> unpack_picture(const Message& message, std::uint64_t run, const Site& site);

}  // namespace voxwatch::remote
