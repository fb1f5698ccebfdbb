#include "core/capture/tiff_pages.h"

#include <cstdint>
#include <fstream>

namespace voxwatch {

bool is_tiff_stack(const std::filesystem::path& file) {
  constexpr int kMagic = 42, kEntryBytes = 12, kWidthTag = 256, kShortType = 3;
  std::ifstream stream(file, std::ios::binary);
  const bool big_endian = stream.peek() == 'M';
  // 0 past the file's end.
  const auto number_at = [&](std::int64_t offset, int bytes) {
    stream.seekg(offset);
    std::int64_t number = 0;
    for (int i = 0; i < bytes; ++i)
      number |= std::int64_t{stream.get() & 0xFF} << 8 * (big_endian ? bytes - 1 - i : i);
    return stream ? number : 0;
  };
  const auto entry_at = [](std::int64_t page, std::int64_t index) { return page + 2 + kEntryBytes * index; };
  const auto width_of = [&](std::int64_t page) -> std::int64_t {
    for (std::int64_t i = 0, count = number_at(page, 2); i < count; ++i) {
      const std::int64_t entry = entry_at(page, i);
      if (number_at(entry, 2) == kWidthTag)
        return number_at(entry + 8, number_at(entry + 2, 2) == kShortType ? 2 : 4);
    }
    return 0;
  };
  if (number_at(2, 2) != kMagic) return false;
  const std::int64_t first = number_at(4, 4);
  const std::int64_t second = number_at(entry_at(first, number_at(first, 2)), 4);
  const std::int64_t width = width_of(first);
  return width > 0 && second != 0 && second != first && width_of(second) == width;
}

}  // namespace voxwatch
