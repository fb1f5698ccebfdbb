// Numbers and truth values from text, whatever the locale. NaN and infinity are never numbers. Any thread.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>

namespace voxwatch {

inline constexpr double kNoLimit = std::numeric_limits<double>::max();

std::optional<double> parse_real(std::string_view text);

// "3.0" and "1e6" are whole too.
std::optional<std::int64_t> parse_whole(std::string_view text);

// true, yes or on; false, no or off; in any case.
std::optional<bool> parse_boolean(std::string_view text);

// The shortest text that reads back as the same number.
std::string number_text(double value);

// "a number from 1 to 16", for messages.
std::string describe_range(std::string_view noun, double least, double most);

}  // namespace voxwatch
