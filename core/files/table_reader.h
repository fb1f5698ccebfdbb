// Reads a CSV table as people and spreadsheets save it: columns by name, in any order and case; commas,
// semicolons, tabs, bars or spaces; decimal points or commas; quotes; a title above the header, and units
// below it; empty rows.
// What is wrong or ambiguous throws an InputError with the line and the column. One thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files/input_error.h"
#include "core/files/row_scanner.h"
#include "core/files/table_header.h"

namespace voxwatch {

inline constexpr std::size_t kMaxTableBytes = std::size_t{2} << 30;
inline constexpr int kMaxTableLines = 100'000'000;

class TableReader {
 public:
  // The header is a line that names all of `required`. Names are given in lower case.
  TableReader(const std::filesystem::path& file, const std::vector<std::string>& required,
              const HeaderRules& rules = {});
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;

  std::optional<std::size_t> find_column(std::string_view name) const;
  std::size_t column(std::string_view name) const;

  // False at the end. Passes over empty rows, rows that start with '#', and repeats of the header.
  bool next_row();

  std::string_view text(std::size_t column) const;
  // Empty, or a word for it such as NaN, NA or null.
  bool is_blank(std::size_t column) const;
  double real(std::size_t column);
  double real(std::size_t column, double least, double most);
  std::int64_t whole(std::size_t column) const;

  // "cam0.csv:12:2: column 'x': <cause>"
  [[noreturn]] void fail(std::size_t column, const std::string& cause) const;

 private:
  bool holds_data() const;
  void require_decimal_mark(std::size_t column, char mark);

  std::string origin_;
  std::string text_;
  TableHeader header_;
  RowScanner rows_;
  char decimal_mark_ = 0;  // one for the whole table, fixed by the first number that has one
  int decimal_mark_line_ = 0;
};

}  // namespace voxwatch
