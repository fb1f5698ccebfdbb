#include "core/files/row_scanner.h"

#include <algorithm>
#include <string>

#include "core/files/words.h"

namespace voxwatch {

bool RowScanner::next() {
  if (rest_.empty()) return false;
  cells_.clear();
  line_ = next_line_++;
  for (bool row_ended = false; !row_ended;) {
    cells_.push_back(cells_.size() < kMaxTableColumns ? take_cell() : take_line());
    row_ended = rest_.empty() || rest_.front() == '\n';
    if (!rest_.empty()) rest_.remove_prefix(1);
  }
  return true;
}

// Leaves rest_ at the delimiter or the line end that follows the cell.
std::string_view RowScanner::take_cell() {
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  const std::size_t quote = closing_quote();
  std::size_t end = quote;
  while (end < rest_.size() && rest_[end] != delimiter_ && rest_[end] != '\n') ++end;
  std::string_view cell = trimmed(rest_.substr(0, end));
  if (quote > 0 && cell.size() > quote + 1) {
    // Text follows the quote, so it was a stray one, which must not swallow the rows up to the next.
    end = std::min(rest_.substr(0, end).find_first_of(std::string{delimiter_, '\n'}), end);
    cell = trimmed(rest_.substr(0, end));
  } else if (quote > 0) {
    next_line_ += static_cast<int>(std::ranges::count(cell, '\n'));
    cell = trimmed(cell.substr(1, quote - 1));
  }
  rest_.remove_prefix(end);
  return cell;
}

std::string_view RowScanner::take_line() {
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(line.size());
  return line;
}

// 0 where the cell opens no quote, or never closes it.
std::size_t RowScanner::closing_quote() const {
  if (!rest_.starts_with('"')) return 0;
  std::size_t at = rest_.find('"', 1);
  while (at != std::string_view::npos && rest_.substr(at).starts_with("\"\"")) at = rest_.find('"', at + 2);
  return at == std::string_view::npos ? 0 : at;
}

}  // namespace voxwatch
