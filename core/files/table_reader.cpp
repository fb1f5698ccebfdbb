#include "core/files/table_reader.h"

#include <algorithm>
#include <array>
#include <format>

#include "core/files/scalars.h"
#include "core/files/text_file.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

constexpr int kLastHeaderLine = 100;

// NumPy writes its header as a comment.
std::vector<std::string> names_in(std::string_view line, char delimiter) {
  if (line.starts_with('#')) line.remove_prefix(1);
  RowScanner scanner(line, delimiter, 1);
  scanner.next();
  std::vector<std::string> names;
  for (const std::string_view cell : scanner.cells()) names.push_back(lower_case(cell));
  return names;
}

std::vector<std::string> missing_from(const std::vector<std::string>& names,
                                      std::vector<std::string> wanted) {
  std::erase_if(wanted, [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
  return wanted;
}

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

}  // namespace

TableReader::TableReader(const std::filesystem::path& file, const std::vector<std::string>& required)
    : origin_(file), text_(read_text_file(file, kMaxTableBytes)) {
  find_header(required);
}

void TableReader::find_header(const std::vector<std::string>& required) {
  std::vector<std::string> fewest_missing = required;
  Place likeliest{origin_};
  std::string_view likeliest_line;
  std::string_view rest = text_;
  for (int number = 1; number <= kLastHeaderLine && !rest.empty(); ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    for (const char delimiter : {',', ';', '\t', '|', ' '}) {
      // A title is parted by spaces too, and may well mention the columns.
      if (delimiter == ' ' && line.find_first_of(",;\t|") != std::string_view::npos) continue;
      names_ = names_in(line, delimiter);
      std::vector<std::string> missing = missing_from(names_, required);
      if (missing.empty()) {
        rows_ = RowScanner(rest, delimiter, number + 1);
        header_line_ = number;
        return;
      }
      if (missing.size() >= fewest_missing.size()) continue;
      fewest_missing = std::move(missing);
      likeliest.line = number;
      likeliest_line = line;
    }
  }
  const std::string needed = "the table needs a header with the columns " + listed(required, "and");
  if (likeliest.line == 0)
    throw InputError(likeliest, (text_.empty() ? "is empty; " : "no header; ") + needed);
  throw InputError(likeliest, std::format("no column named {} in {}; {}", listed(fewest_missing),
                                          in_quotes(likeliest_line), needed));
}

std::optional<std::size_t> TableReader::find_column(std::string_view name) const {
  const auto found = std::ranges::find(names_, name);
  if (found == names_.end()) return std::nullopt;
  if (std::ranges::count(names_, name) > 1) {
    throw InputError({origin_, header_line_}, std::format("two columns are named '{}'; rename one", name));
  }
  return found - names_.begin();
}

std::size_t TableReader::column(std::string_view name) const {
  const auto found = find_column(name);
  if (!found) throw InputError({origin_, header_line_}, std::format("no column named '{}'", name));
  return *found;
}

bool TableReader::next_row() {
  while (rows_.next()) {
    if (!holds_data()) continue;
    const auto& cells = rows_.cells();
    for (std::size_t i = names_.size(); i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      throw InputError(
          {origin_, rows_.line(), static_cast<int>(i + 1)},
          std::format("this row has {} cells, and the header {}{}", cells.size(), names_.size(),
                      rows_.delimiter() == ',' ? "; with decimal commas, part cells by ';'" : ""));
    }
    return true;
  }
  return false;
}

bool TableReader::holds_data() const {
  const auto& cells = rows_.cells();
  if (std::ranges::all_of(cells, &std::string_view::empty)) return false;
  if (is_comment(cells.front())) return false;
  return !std::ranges::equal(cells, names_, {}, lower_case);
}

std::string_view TableReader::text(std::size_t column) const {
  if (column < rows_.cells().size()) return rows_.cells()[column];
  fail(column, std::format("the row ends before it, with {} as cell {} of {}",
                           in_quotes(rows_.cells().back()), rows_.cells().size(), names_.size()));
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
                   std::format("column '{}': {}", names_[column], cause));
}

}  // namespace voxwatch
