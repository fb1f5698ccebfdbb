#include "core/files/scalars.h"

#include <array>
#include <charconv>
#include <cmath>
#include <format>

#include "core/files/words.h"

namespace voxwatch {
namespace {

template <class Number>
std::optional<Number> parse_signed(std::string_view text) {
  constexpr std::string_view kTypesetMinus = "\u2212";
  text = trimmed(text);
  const bool negative = text.starts_with('-') || text.starts_with(kTypesetMinus);
  if (negative || text.starts_with('+')) text.remove_prefix(text.starts_with(kTypesetMinus) ? 3 : 1);
  if (text.starts_with('-')) return std::nullopt;
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return negative ? -value : value;
}

}  // namespace

std::optional<double> parse_real(std::string_view text) {
  const auto value = parse_signed<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parse_whole(std::string_view text) {
  constexpr double kLargestExact = 0x1p53;
  if (const auto whole = parse_signed<std::int64_t>(text)) return whole;
  const auto real = parse_real(text);
  if (!real || std::abs(*real) > kLargestExact || *real != std::floor(*real)) return std::nullopt;
  return static_cast<std::int64_t>(*real);
}

std::optional<bool> parse_boolean(std::string_view text) {
  const std::string word = lower_case(trimmed(text));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

std::string number_text(double value) {
  // People write 1000000, and YAML 1.1 takes 1e+06 for a word.
  const bool plain = std::abs(value) < 1e16 && (value == 0 || std::abs(value) >= 1e-9);
  std::array<char, 64> digits{};
  const auto style = plain ? std::chars_format::fixed : std::chars_format::scientific;
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, style).ptr};
}

std::string describe_range(std::string_view noun, double least, double most) {
  if (least == -kNoLimit && most == kNoLimit) return std::string(noun);
  if (most == kNoLimit) return std::format("{} of at least {}", noun, number_text(least));
  if (least == -kNoLimit) return std::format("{} of at most {}", noun, number_text(most));
  return std::format("{} from {} to {}", noun, number_text(least), number_text(most));
}

}  // namespace voxwatch
