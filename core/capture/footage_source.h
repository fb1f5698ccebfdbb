// What a video file and a folder of images tell whoever opens them, beyond any source. The reader's thread.
#pragma once

#include "core/capture/frame_source.h"

namespace voxwatch {

class FootageSource : public FrameSource {
 public:
  // The size at which a player shows the pictures. It is their own unless their pixels are not square.
  virtual PictureSize played_size() const { return info().format->size; }

  using FrameSource::notice;
};

}  // namespace voxwatch
