#include "core/files/utf8.h"

#include <utf8proc.h>

namespace voxwatch {

Utf8Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t bytes =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  if (bytes <= 0) return {};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(bytes)};
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    // A table may have gigabytes, nearly all of them ASCII.
    const std::size_t bytes =
        static_cast<unsigned char>(text.front()) < 0x80 ? 1 : first_character(text).bytes;
    if (bytes == 0) return false;
    text.remove_prefix(bytes);
  }
  return true;
}

}  // namespace voxwatch
