// Compares the words that users type, and quotes them back in messages. Any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace voxwatch {

// Without the spaces, tabs and no-break spaces at its ends.
std::string_view trimmed(std::string_view text);

// Only ASCII letters change.
std::string lower_case(std::string_view text);

// Whether it has no control character.
bool is_one_line(std::string_view text);
// With a space for each.
std::string on_one_line(std::string text);

// In single quotes, on one line, and cut short where it is long.
std::string in_quotes(std::string_view text);

// "a, b or c"
std::string listed(std::span<const std::string> words, std::string_view conjunction = "or");

// The known word that `typed` is most likely a slip for; empty where none is close.
std::string nearest_word(std::string_view typed, std::span<const std::string> known);

// "did you mean 'focal'?" where one is close, and else "expected name, size or focal".
std::string suggestion(std::string_view typed, std::span<const std::string> known);

}  // namespace voxwatch
