#include "core/files/text_file.h"

#include <array>
#include <bit>
#include <cerrno>
#include <format>
#include <fstream>
#include <optional>
#include <string_view>
#include <system_error>

#include "core/files/input_error.h"
#include "core/files/utf8.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

// With no byte-order mark, UTF-16 shows by the zero byte beside each of its first ASCII letters.
std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return std::endian::little;
  if (bytes.starts_with("\xFE\xFF")) return std::endian::big;
  if (bytes.size() < 4) return std::nullopt;
  if (bytes[0] != 0 && bytes[1] == 0 && bytes[2] != 0 && bytes[3] == 0) return std::endian::little;
  if (bytes[0] == 0 && bytes[1] != 0 && bytes[2] == 0 && bytes[3] != 0) return std::endian::big;
  return std::nullopt;
}

void require_text(std::string_view start, const Place& place) {
  if (start.starts_with("PK\3\4") || start.starts_with("\xD0\xCF\x11\xE0"))
    throw InputError(place, "is not a text file, but a workbook or an archive; save a table as CSV");
  if (start.find('\0') != std::string_view::npos)
    throw InputError(place, "is not a text file; save it as plain text, in UTF-8 or UTF-16");
}

std::string read_bytes(const fs::path& file, std::size_t max_bytes) {
  const Place place{file};
  std::error_code no_size;
  if (fs::is_directory(file, no_size)) throw InputError(place, "is a folder; give the name of a file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError(place, "cannot be read: " + std::generic_category().message(errno));

  const auto require_within_limit = [&](std::size_t bytes) {
    if (bytes <= max_bytes) return;
    throw InputError(place, std::format("is larger than the {:g} MiB allowed for a file of this kind",
                                        static_cast<double>(max_bytes) / (1 << 20)));
  };
  const std::size_t size = fs::file_size(file, no_size);
  if (!no_size) require_within_limit(size);
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (stream.read(block.data(), block.size()) || stream.gcount() > 0) {
    const std::string_view part(block.data(), stream.gcount());
    // A video that is named by mistake is not read to its end.
    if (bytes.empty() && !utf16_order(part)) require_text(part, place);
    if (bytes.empty() && !no_size) bytes.reserve(size);
    bytes += part;
    require_within_limit(bytes.size());
  }
  if (stream.bad()) throw InputError(place, "cannot be read: " + std::generic_category().message(errno));
  return bytes;
}

void append_utf8(std::string& text, char32_t code) {
  constexpr std::array<char32_t, 4> kLeads{0x00, 0xC0, 0xE0, 0xF0};
  const int trailing =
      static_cast<int>(code >= 0x80) + static_cast<int>(code >= 0x800) + static_cast<int>(code >= 0x10000);
  text += static_cast<char>(kLeads[trailing] | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

std::string from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at + 1 >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[at + high]) << 8 |
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if ((code & 0xFC00) == 0xD800 && (unit(at + 2) & 0xFC00) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10) + (unit(at) & 0x3FF);
    }
    append_utf8(text, (code & ~0x7FFU) == 0xD800 ? U'\uFFFD' : code);
  }
  return text;
}

std::string from_windows_1252(std::string_view bytes) {
  // Outside 0x80 to 0x9F, a byte is its own code point.
  constexpr std::u32string_view kFrom0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kFrom0x80.size() == 32);
  std::string text;
  for (const char byte : bytes) {
    const char32_t code = static_cast<unsigned char>(byte);
    append_utf8(text, code >= 0x80 && code < 0xA0 ? kFrom0x80[code - 0x80] : code);
  }
  return text;
}

void unify_line_ends(std::string& text) {
  std::size_t kept = 0;
  char previous = 0;
  for (const char letter : text) {
    if (letter != '\n' || previous != '\r') text[kept++] = letter == '\r' ? '\n' : letter;
    previous = letter;
  }
  text.resize(kept);
}

// Files that were joined have one at the start of each.
void drop_byte_order_marks(std::string& text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::size_t kept = text.find(kMark);
  if (kept == std::string::npos) return;
  for (std::size_t at = kept; at < text.size();) {
    if (text[at] == kMark.front() && text.compare(at, kMark.size(), kMark) == 0) {
      at += kMark.size();
    } else {
      text[kept++] = text[at++];
    }
  }
  text.resize(kept);
}

}  // namespace

std::string read_text_file(const fs::path& file, std::size_t max_bytes) {
  std::string text = read_bytes(file, max_bytes);
  if (const auto order = utf16_order(text)) text = from_utf16(text, *order);
  require_text(text, Place{file});
  drop_byte_order_marks(text);
  if (!is_utf8(text)) text = from_windows_1252(text);
  unify_line_ends(text);
  return text;
}

}  // namespace voxwatch
