#include "core/capture/tiff_tags.h"

#include <cstdint>
#include <fstream>

namespace voxwatch {
namespace {

// A page is known by its offset. Whatever is missing reads as 0.
class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& file)
      : stream_(file, std::ios::binary), big_endian_(stream_.peek() == 'M') {}

  std::int64_t first_page() {
    constexpr int kMagic = 42;
    return number_at(2, 2) == kMagic ? number_at(4, 4) : 0;
  }

  std::int64_t page_after(std::int64_t page) { return number_at(entry_at(page, number_at(page, 2)), 4); }

  // Of a tag that holds one number.
  std::int64_t value_of(std::int64_t page, int tag) {
    constexpr int kShortType = 3;
    for (std::int64_t i = 0, count = page == 0 ? 0 : number_at(page, 2); i < count; ++i) {
      const std::int64_t entry = entry_at(page, i);
      if (number_at(entry, 2) == tag)
        return number_at(entry + 8, number_at(entry + 2, 2) == kShortType ? 2 : 4);
    }
    return 0;
  }

 private:
  static std::int64_t entry_at(std::int64_t page, std::int64_t index) {
    constexpr int kEntryBytes = 12;
    return page + 2 + kEntryBytes * index;
  }

  std::int64_t number_at(std::int64_t offset, int bytes) {
    stream_.seekg(offset);
    std::int64_t number = 0;
    for (int i = 0; i < bytes; ++i)
      number |= std::int64_t{stream_.get() & 0xFF} << 8 * (big_endian_ ? bytes - 1 - i : i);
    return stream_ ? number : 0;
  }

  std::ifstream stream_;
  bool big_endian_;
};

}  // namespace

bool is_tiff_stack(const std::filesystem::path& file) {
  constexpr int kWidthTag = 256;
  TiffFile tiff(file);
  const std::int64_t first = tiff.first_page();
  const std::int64_t width = tiff.value_of(first, kWidthTag);
  if (width == 0) return false;
  const std::int64_t second = tiff.page_after(first);
  return second != first && tiff.value_of(second, kWidthTag) == width;
}

bool has_signed_samples(const std::filesystem::path& file) {
  constexpr int kSampleFormatTag = 339, kSigned = 2;
  TiffFile tiff(file);
  return tiff.value_of(tiff.first_page(), kSampleFormatTag) == kSigned;
}

}  // namespace voxwatch
