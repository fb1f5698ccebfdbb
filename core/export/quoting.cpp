#include "core/export/quoting.h"

#include <format>

#include "core/files/utf8.h"

namespace voxwatch {
namespace {

// Of the character at the front; 0 where it is none that XML allows, control characters aside.
std::size_t character_bytes(std::string_view text) {
  const auto [code, bytes] = first_character(text);
  return code == 0xFFFE || code == 0xFFFF ? 0 : bytes;
}

// `for_ascii` gives what stands for an ASCII character.
template <class ForAscii>
std::string escaped(std::string_view text, ForAscii for_ascii) {
  std::string result;
  while (!text.empty()) {
    const std::size_t count = character_bytes(text);
    if (count == 1) {
      result += for_ascii(text.front());
    } else {
      result += count == 0 ? "\uFFFD" : text.substr(0, count);
    }
    text.remove_prefix(std::max<std::size_t>(count, 1));
  }
  return result;
}

// Also in full width, which East Asian spreadsheets accept.
bool begins_as_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  for (const std::string_view sign : {"=", "+", "-", "@", "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"}) {
    if (text.starts_with(sign)) return true;
  }
  return false;
}

}  // namespace

// A row stays one line. Where the list separator is a semicolon, a spreadsheet starts a cell after each one,
// quotes or none.
std::string csv_field(std::string_view text) {
  const std::string line = escaped(text, [](char letter) { return letter < ' ' ? ' ' : letter; });
  std::string field = begins_as_formula(line) ? "'" : "";
  for (std::size_t i = 0; i < line.size(); ++i) {
    field.append(line[i] == '"' ? 2 : 1, line[i]);
    if (line[i] != ';') continue;
    const std::size_t cell = line.find_first_not_of("\" ", i + 1);
    if (cell != std::string::npos && begins_as_formula(std::string_view(line).substr(cell))) field += '\'';
  }
  return field.find_first_of(",;\"") == std::string::npos ? field : '"' + field + '"';
}

std::string markup_text(std::string_view text) {
  return escaped(text, [](char letter) {
    if (std::string_view("&<>\"'").find(letter) != std::string_view::npos)
      return std::format("&#{};", static_cast<int>(letter));
    return std::string(1, letter < ' ' ? ' ' : letter);
  });
}

std::string json_string(std::string_view text) {
  const auto for_ascii = [](char letter) {
    const bool plain = letter >= ' ' && letter != '"' && letter != '\\';
    return plain ? std::string(1, letter) : std::format("\\u{:04x}", static_cast<int>(letter));
  };
  return '"' + escaped(text, for_ascii) + '"';
}

}  // namespace voxwatch
