// A picture's format, for messages. Any thread.
#pragma once

#include <format>
#include <string>

#include "kernels/common/picture_view.h"

namespace voxwatch {

inline std::string format_text(PictureFormat format) {
  return std::format("{} x {}, {}-bit", format.size.width, format.size.height, format.bits);
}

}  // namespace voxwatch
