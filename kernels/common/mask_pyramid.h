// An OR-pyramid of one camera's lit pixels, for host and device: a bit of level n + 1 is set where any of the
// four below it is. So one short look tells whether a box of any size holds motion.
// All cameras' pyramids share one array of words, which is zero wherever nothing has been painted.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "kernels/common/picture_view.h"

namespace voxwatch {

using MaskWord = std::uint32_t;

// Both ends are included.
struct PixelBox {
  int left = 0, top = 0, right = 0, bottom = 0;

  friend constexpr bool operator==(const PixelBox&, const PixelBox&) = default;
};

// The bits of word `word` that lie from `first` to `last` of its row.
constexpr MaskWord span_in_word(int word, int first, int last) {
  const MaskWord from = first > word * 32 ? ~MaskWord{0} << (first & 31) : ~MaskWord{0};
  const MaskWord to = last < word * 32 + 31 ? ~MaskWord{0} >> (31 - (last & 31)) : ~MaskWord{0};
  return from & to;
}

class MaskPyramid {
 public:
  MaskPyramid() = default;
  constexpr MaskPyramid(PictureSize size, std::uint32_t first_word) : size_(size) {
    first_word_[0] = first_word;
    levels_ = level_for(std::max(size.width, size.height) - 1) + 1;
    for (int level = 0; level < levels_; ++level) {
      first_word_[level + 1] = first_word_[level] + words_in_row(level) * (((size.height - 1) >> level) + 1);
    }
  }

  constexpr PictureSize size() const { return size_; }
  constexpr std::uint32_t end_word() const { return first_word_[levels_]; }

  // Calls visit(index, bits) for each word, on each level, that a run of lit pixels touches.
  template <class Visit>
  constexpr void for_words_of_run(int y, int first_x, int last_x, Visit visit) const {
    for (int level = 0; level < levels_; ++level) {
      const int first = first_x >> level;
      const int last = last_x >> level;
      for (int word = first >> 5; word <= last >> 5; ++word) {
        visit(row_start(level, y >> level) + word, span_in_word(word, first, last));
      }
    }
  }

  // Never misses a lit pixel in the box. It may see one that lies outside by a third of the box's longer
  // side.
  constexpr bool any(const MaskWord* words, PixelBox box) const {
    const int level = level_for(std::max(box.right - box.left, box.bottom - box.top));
    const int first = box.left >> level;
    const MaskWord wanted = (MaskWord{2} << ((box.right >> level) - first)) - 1;
    const int stride = words_in_row(level);
    const MaskWord* row = words + row_start(level, box.top >> level) + (first >> 5);
    std::uint64_t found = 0;
    for (int y = box.top >> level; y <= box.bottom >> level; ++y, row += stride) {
      found |= row[0] | static_cast<std::uint64_t>(row[1]) << 32;
    }
    return ((found >> (first & 31)) & wanted) != 0;
  }

  constexpr bool all(const MaskWord* words, PixelBox box) const {
    for (int y = box.top; y <= box.bottom; ++y) {
      for (int word = box.left >> 5; word <= box.right >> 5; ++word) {
        const MaskWord wanted = span_in_word(word, box.left, box.right);
        if ((words[row_start(0, y) + word] & wanted) != wanted) return false;
      }
    }
    return true;
  }

 private:
  // The finest level on which a box of this extent spans at most seven bits.
  static constexpr int level_for(int extent) {
    int level = 0;
    while ((extent >> level) > 5) ++level;
    return level;
  }
  // One spare word lets any() read two without a test.
  constexpr int words_in_row(int level) const { return ((size_.width - 1) >> (level + 5)) + 2; }
  constexpr std::uint32_t row_start(int level, int y) const {
    return first_word_[level] + y * words_in_row(level);
  }

  PictureSize size_;
  int levels_ = 0;
  std::array<std::uint32_t, 16> first_word_{};
};

}  // namespace voxwatch
