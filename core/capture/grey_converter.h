// Turns decoded frames into grey pictures, upright. A plane of luma is copied as it is, with no change of
// range; only other layouts pass through swscale. Of an interlaced frame only the earlier field is
// used, as that is what its timestamp dates. Include it from source files only. One thread at a time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/capture/ffmpeg_handles.h"
#include "core/capture/orientation.h"
#include "core/capture/picture_pool.h"

namespace voxwatch {

// From the frame's rotation tag. Throws InputError, naming `file`, where that is no right angle.
Orientation orientation_of(const AVFrame& frame, const std::filesystem::path& file);

PictureFormat grey_format(const AVFrame& frame, Orientation orientation);

inline bool is_interlaced(const AVFrame& frame) {
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0 && frame.height > 1;
}

// The frame's own luma, kept alive, where that is the picture as it stands. It must not be written to.
std::optional<Picture> picture_in_place(const AVFrame& frame, Orientation orientation);

class GreyConverter {
 public:
  // Where `picture` has not the frame's grey_format(), the frame is scaled to its size and depth.
  void convert(const AVFrame& frame, Orientation orientation, const Picture& picture);

 private:
  const AVFrame& through_swscale(const AVFrame& frame, PictureFormat stored);
  void prepare_swscale(const AVFrame& frame, PictureFormat stored);

  std::vector<std::uint8_t> field_;  // filled out to a whole picture
  ffmpeg::ScalerHandle scaler_;
  int scaler_layout_ = AV_PIX_FMT_NONE;
  PictureSize scaler_size_;
  ffmpeg::FrameHandle grey_ =
      ffmpeg::new_frame();  // swscale may write past a row's end; a picture has no room
};

}  // namespace voxwatch
