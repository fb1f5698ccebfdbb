// Splits delimited text into rows of cells, with RFC 4180's quotes. It gives the cells no meaning; that is
// table_reader.h's job. The text must outlive the scanner. One thread at a time.
#pragma once

#include <string_view>
#include <vector>

namespace voxwatch {

// As many as a spreadsheet has. Of a row with more, the rest makes one more cell.
inline constexpr std::size_t kMaxTableColumns = 16'384;

class RowScanner {
 public:
  RowScanner() = default;
  // With a space as the delimiter, a run of spaces is one. `first_line` numbers the text's first line.
  RowScanner(std::string_view text, char delimiter, int first_line)
      : rest_(text), delimiter_(delimiter), next_line_(first_line) {}

  // False at the end of the text.
  bool next();

  // Trimmed, and without their outer quotes. A quote inside a cell stays doubled.
  const std::vector<std::string_view>& cells() const { return cells_; }
  int line() const { return line_; }
  char delimiter() const { return delimiter_; }

 private:
  std::string_view take_cell();
  std::string_view take_line();
  std::size_t closing_quote() const;

  std::string_view rest_;
  char delimiter_ = ',';
  int line_ = 0;
  int next_line_ = 1;
  std::vector<std::string_view> cells_;
};

}  // namespace voxwatch
