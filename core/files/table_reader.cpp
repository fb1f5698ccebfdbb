#include "core/files/table_reader.h"

#include <algorithm>
#include <array>
#include <format>
#include <utility>

#include "core/files/scalars.h"
#include "core/files/text_file.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

// Whether digits are parted in threes, as in 12,345 or 1.234.567.
bool is_grouped(std::string_view digits, char separator) {
  if (digits.starts_with('-') || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.size() < 5 || digits.size() % 4 == 0 || digits.starts_with('0')) return false;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    const bool is_digit = digits[i] >= '0' && digits[i] <= '9';
    if ((digits.size() - i) % 4 == 0 ? digits[i] != separator : !is_digit) return false;
  }
  return true;
}

std::optional<double> parse_with_mark(std::string_view cell, char mark) {
  constexpr std::size_t kLongestNumber = 400;
  if (cell.size() > kLongestNumber) return std::nullopt;
  const char separator = mark == ',' ? '.' : ',';
  if (const auto value = mark == '.' ? parse_real(cell) : std::nullopt) return value;
  std::string plain(cell);
  // French and Nordic spreadsheets part thousands by no-break spaces.
  for (const std::string_view space : {"\u00A0", "\u202F"}) {
    for (std::size_t at = plain.find(space); at != std::string::npos; at = plain.find(space)) {
      plain.replace(at, space.size(), 1, separator);
    }
  }
  const bool grouped = is_grouped(std::string_view(plain).substr(0, plain.find(mark)), separator);
  if (std::erase(plain, separator) > 0 && !grouped) return std::nullopt;
  std::ranges::replace(plain, mark, '.');
  return parse_real(plain);
}

// Looks for a number such as 0,5 or 12,75, whose comma cannot part thousands.
bool shows_decimal_comma(RowScanner rows) {
  constexpr int kRowsSearched = 1000;
  const auto shows_it = [](std::string_view cell) {
    return cell.find(',') != std::string_view::npos && !is_grouped(cell, ',') && parse_with_mark(cell, ',');
  };
  for (int i = 0; i < kRowsSearched; ++i) {
    if (std::ranges::any_of(rows.cells(), shows_it)) return true;
    if (!rows.next()) break;
  }
  return false;
}

// A spreadsheet's errors start with '#' too, and their rows must not vanish.
bool is_comment(std::string_view cell) {
  constexpr std::array<std::string_view, 7> kErrors{"#N/A",  "#DIV/0!", "#NAME?", "#NULL!",
                                                    "#NUM!", "#REF!",   "#VALUE!"};
  return cell.starts_with('#') && std::ranges::count(kErrors, cell) == 0;
}

// Two stray quotes, such as marks for inches or ditto, make one cell of all the rows between them.
bool holds_a_row(std::string_view cell, char delimiter, std::size_t columns) {
  const std::size_t start = cell.find('\n');
  if (start == std::string_view::npos) return false;
  const std::string_view line = cell.substr(start + 1, cell.find('\n', start + 1) - start - 1);
  return parse_real(line.substr(0, std::min(line.find(delimiter), line.find_first_of(",-:T", 1)))) &&
         std::cmp_greater_equal(std::ranges::count(line, delimiter) + 1, columns);
}

// A row index has no name.
bool holds_numbers(std::string_view name) {
  constexpr std::array<std::string_view, 9> kNames{"",  "frame",    "time",      "x",       "y",
                                                   "z", "latitude", "longitude", "altitude"};
  return std::ranges::count(kNames, name) > 0;
}

}  // namespace

TableReader::TableReader(const std::filesystem::path& file, const std::vector<std::string>& required,
                         const HeaderRules& rules)
    : origin_(file), text_(read_text_file(file, kMaxTableBytes)) {
  if (std::ranges::count(text_, '\n') > kMaxTableLines)
    throw InputError({origin_}, std::format("has more than {} lines", kMaxTableLines));
  header_ = find_header(text_, required, rules, origin_);
  rows_ = RowScanner(header_.rest, header_.delimiter, header_.line + header_.lines);
}

std::optional<std::size_t> TableReader::find_column(std::string_view name) const {
  const auto found = std::ranges::find(header_.names, name);
  if (found == header_.names.end()) return std::nullopt;
  if (std::ranges::count(header_.names, name) > 1) {
    throw InputError({origin_, header_.line}, std::format("two columns are named '{}'; rename one", name));
  }
  return found - header_.names.begin();
}

std::size_t TableReader::column(std::string_view name) const {
  const auto found = find_column(name);
  if (!found) throw InputError({origin_, header_.line}, std::format("no column named '{}'", name));
  return *found;
}

bool TableReader::next_row() {
  while (rows_.next()) {
    if (!holds_data()) continue;
    const auto& cells = rows_.cells();
    for (std::size_t i = 0; i < std::min(cells.size(), header_.names.size()); ++i) {
      if (holds_a_row(cells[i], rows_.delimiter(), header_.names.size()))
        fail(i, "a quote opens here, and takes in the rows below; remove it");
    }
    for (std::size_t i = header_.names.size(); i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      throw InputError(
          {origin_, rows_.line(), static_cast<int>(i + 1)},
          std::format("this row has {}{} cells, and the header {}{}",
                      cells.size() > kMaxTableColumns ? "at least " : "", cells.size(), header_.names.size(),
                      rows_.delimiter() == ',' ? "; with decimal commas, part cells by ';'" : ""));
    }
    return true;
  }
  return false;
}

bool TableReader::holds_data() const {
  const auto& cells = rows_.cells();
  if (std::ranges::all_of(cells, &std::string_view::empty)) return false;
  if (std::ranges::equal(cells, header_.written, {}, lower_case)) return false;
  if (!is_comment(cells.front())) return true;
  const bool may_be_data = cells.size() == header_.names.size() && cells.front().find_first_not_of("# ") == 1;
  if (!may_be_data || holds_numbers(header_.names.front()) ||
      lower_case(cells.front().substr(1)) == header_.written.front())
    return false;
  fail(0, in_quotes(cells.front()) +
              " may be a name or start a comment; leave out the '#' of a name, or put a space after that of "
              "a comment");
}

std::string_view TableReader::text(std::size_t column) const {
  if (column < rows_.cells().size()) return rows_.cells()[column];
  fail(column, std::format("the row ends before it, with {} as cell {} of {}",
                           in_quotes(rows_.cells().back()), rows_.cells().size(), header_.names.size()));
}

bool TableReader::is_blank(std::size_t column) const {
  constexpr std::array<std::string_view, 8> kWords{"", "nan", "na", "n/a", "#n/a", "null", "none", "-"};
  const std::string_view cell = text(column);
  return cell.size() <= 4 && std::ranges::count(kWords, lower_case(cell)) > 0;
}

double TableReader::real(std::size_t column) {
  const std::string_view cell = text(column);
  const std::size_t mark_at = cell.find_last_of(".,");
  const bool has_mark = mark_at != std::string_view::npos;
  const auto value = parse_with_mark(cell, has_mark ? cell[mark_at] : '.');
  if (!value) fail(column, "expected a number, found " + (cell.empty() ? "nothing" : in_quotes(cell)));
  if (has_mark && cell[mark_at] != decimal_mark_) require_decimal_mark(column, cell[mark_at]);
  return *value;
}

double TableReader::real(std::size_t column, double least, double most) {
  const double value = real(column);
  if (value >= least && value <= most) return value;
  fail(column, std::format("expected {}, found {}", describe_range("a number", least, most),
                           in_quotes(text(column))));
}

void TableReader::require_decimal_mark(std::size_t column, char mark) {
  const std::string cell = in_quotes(text(column));
  if (decimal_mark_ != 0) {
    fail(column, std::format("{} is ambiguous, since line {} has '{}' as its decimal mark; use one mark, and "
                             "no thousands separator",
                             cell, decimal_mark_line_, decimal_mark_));
  }
  if (mark == ',' && rows_.delimiter() != ';' && !shows_decimal_comma(rows_)) {
    fail(column, cell +
                     " is ambiguous, since its comma may mark decimals or thousands; use a decimal point, "
                     "and no thousands separator");
  }
  decimal_mark_ = mark;
  decimal_mark_line_ = rows_.line();
}

std::int64_t TableReader::whole(std::size_t column) const {
  // 1.000 may be one, or a thousand.
  const auto value =
      is_grouped(text(column), '.') && rows_.delimiter() == ';' ? std::nullopt : parse_whole(text(column));
  if (!value) fail(column, "expected a whole number, found " + in_quotes(text(column)));
  return *value;
}

void TableReader::fail(std::size_t column, const std::string& cause) const {
  throw InputError({origin_, rows_.line(), static_cast<int>(column + 1)},
                   std::format("column '{}': {}", header_.names[column], cause));
}

}  // namespace voxwatch
