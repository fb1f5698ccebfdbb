#include "app/library/pixel_copy.h"

#include <cstdint>
#include <cstring>

namespace voxwatch::library {
namespace {

// Returns every bit that is set in some sample.
template <class Sample>
unsigned widen_row(const std::byte* from, std::uint16_t* to, int width, int shift) {
  Sample seen = 0;
  for (int x = 0; x < width; ++x) {
    Sample sample;
    std::memcpy(&sample, from + x * sizeof sample, sizeof sample);  // the row may not be aligned
    seen |= sample;
    to[x] = static_cast<std::uint16_t>(sample << shift);
  }
  return seen;
}

}  // namespace

bool copy_pixels(const PictureView& from, const Picture& to) {
  const auto [width, height] = to.format.size;
  const int bits = from.format.bits;
  const int shift = to.format.bits - bits;
  unsigned seen = 0;
  for (int y = 0; y < height; ++y) {
    const std::byte* row = from.pixels + y * from.stride_bytes;
    if (shift == 0 && bits % 8 == 0) {
      std::memcpy(to.row<std::byte>(y), row, to.format.row_bytes());
    } else if (bits == 8) {
      widen_row<std::uint8_t>(row, to.row<std::uint16_t>(y), width, shift);
    } else {
      seen |= widen_row<std::uint16_t>(row, to.row<std::uint16_t>(y), width, shift);
    }
  }
  return seen >> bits == 0;
}

}  // namespace voxwatch::library
