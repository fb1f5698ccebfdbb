// Previews as JPEG: they are for people, and a tenth of the size. One thread at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/compute/preview.h"

struct AVCodecContext;

namespace voxwatch {

struct StoredPreview {
  int camera = 0;
  std::int64_t step = 0;
  int binning = 1;
  int bits = 8;
  int black = 0, white = 255;  // the source's levels that the JPEG's 0 and 255 stand for
  std::string jpeg;
};

class PreviewEncoder {
 public:
  StoredPreview encode(const Preview& preview);

 private:
  std::shared_ptr<AVCodecContext> codec_;
  std::int64_t count_ = 0;
};

// Null where it is damaged.
std::shared_ptr<const Preview> decode_preview(const StoredPreview& stored);

}  // namespace voxwatch
