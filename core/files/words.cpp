#include "core/files/words.h"

#include <algorithm>
#include <format>
#include <numeric>
#include <vector>

namespace voxwatch {
namespace {

// The letters to add, drop, change or swap with a neighbour, to turn one word into the other.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> last(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

bool is_control(unsigned char letter) {
  return letter < ' ' || letter == 0x7F;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    if (text.starts_with(' ') || text.starts_with('\t')) text.remove_prefix(1);
    if (text.ends_with(' ') || text.ends_with('\t')) text.remove_suffix(1);
    if (text.starts_with(kNoBreakSpace)) text.remove_prefix(kNoBreakSpace.size());
    if (text.ends_with(kNoBreakSpace)) text.remove_suffix(kNoBreakSpace.size());
  }
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

bool is_one_line(std::string_view text) {
  return std::ranges::none_of(text, is_control);
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(text, is_control, ' ');
  return text;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::size_t length = std::min(text.size(), kLongest);
  while (length > 0 && length < text.size() && (text[length] & 0xC0) == 0x80)
    --length;  // keeps letters whole
  return std::format("'{}{}'", on_one_line(std::string(text.substr(0, length))),
                     length < text.size() ? "..." : "");
}

std::string listed(std::span<const std::string> words, std::string_view conjunction) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 < words.size() ? ", " : std::format(" {} ", conjunction);
    list += words[i];
  }
  return list;
}

std::string nearest_word(std::string_view typed, std::span<const std::string> known) {
  const std::string word = lower_case(typed.substr(0, 100));
  constexpr std::size_t kMostSlips = 3;
  std::size_t fewest = std::clamp<std::size_t>(word.size() / 3, 1, kMostSlips) + 1;
  std::string nearest;
  for (const std::string& candidate : known) {
    // A word that lacks its unit, or has one too many, is as good as one slip away.
    const bool shares_stem = candidate.starts_with(word + '_') || word.starts_with(candidate + '_');
    const std::size_t slips = shares_stem ? 1 : edit_distance(word, candidate);
    if (slips >= fewest) continue;
    fewest = slips;
    nearest = candidate;
  }
  return nearest;
}

std::string suggestion(std::string_view typed, std::span<const std::string> known) {
  const std::string nearest = nearest_word(typed, known);
  return nearest.empty() ? "expected " + listed(known) : std::format("did you mean '{}'?", nearest);
}

}  // namespace voxwatch
