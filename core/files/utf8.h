// Reads UTF-8 a character at a time. Any thread.
#pragma once

#include <string_view>

namespace voxwatch {

struct Utf8Character {
  char32_t code = 0;
  std::size_t bytes = 0;  // 0 where the text does not begin with a character
};

Utf8Character first_character(std::string_view text);
bool is_utf8(std::string_view text);

}  // namespace voxwatch
