#include "core/files/table_header.h"

#include <algorithm>
#include <optional>

#include "core/files/input_error.h"
#include "core/files/row_scanner.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

using Names = std::vector<std::string>;

constexpr int kLastHeaderLine = 100;
constexpr std::size_t kLongestHeaderBytes = 1 << 20;

// The first is the one that messages give.
std::vector<std::string_view> units_of(std::string_view name, const HeaderRules& rules) {
  if (name == "time") return {"s", "sec", "seconds", "utc"};
  if (name == "latitude" || name == "longitude") return {"degrees", "deg", "°"};
  if (rules.in_pixels || name.starts_with("pixel_")) return {"px", "pixel", "pixels"};
  return {"m", "metres", "meters"};
}

std::string usual_name(std::string name, const HeaderRules& rules) {
  std::ranges::replace(name, ' ', '_');
  for (const auto& [other, usual] : rules.other_names) {
    if (name == other) return usual;
  }
  return name;
}

// The name and the unit of "time (s)", "time [s]", "time/s", "time_s" or "time s".
std::pair<std::string, std::string_view> without_unit(std::string_view written, const HeaderRules& rules) {
  const bool bracketed = written.ends_with(')') || written.ends_with(']');
  const std::size_t at = written.find_last_of(bracketed ? "([" : "_/ ");
  if (at == std::string_view::npos) return {};
  return {usual_name(std::string(trimmed(written.substr(0, at))), rules),
          trimmed(written.substr(at + 1, written.size() - at - (bracketed ? 2 : 1)))};
}

// A column that has a name exactly keeps it against those that only come to it.
Names names_of(const Names& written, const HeaderRules& rules) {
  Names sorted = written;
  std::ranges::sort(sorted);
  Names names;
  for (const std::string& cell : written) {
    auto [name, unit] = without_unit(cell, rules);
    if (std::ranges::count(units_of(name, rules), unit) == 0) name = usual_name(cell, rules);
    names.push_back(std::ranges::binary_search(sorted, name) ? cell : name);
  }
  return names;
}

// NumPy writes its header as a comment.
TableHeader header_in(std::string_view line, char delimiter, const HeaderRules& rules) {
  if (line.starts_with('#')) line.remove_prefix(1);
  RowScanner scanner(line, delimiter, 1);
  scanner.next();
  TableHeader header;
  for (const std::string_view cell : scanner.cells()) header.written.push_back(lower_case(cell));
  header.names = names_of(header.written, rules);
  header.delimiter = delimiter;
  return header;
}

Names missing_from(const Names& names, const Names& required, const HeaderRules& rules) {
  const auto lacking = [&](Names wanted) {
    std::erase_if(wanted, [&](const std::string& name) { return std::ranges::count(names, name) > 0; });
    return wanted;
  };
  std::optional<Names> fewest;
  for (const Names& set : rules.one_of) {
    if (Names own = lacking(set); !fewest || own.size() < fewest->size()) fewest = std::move(own);
  }
  Names missing = lacking(required);
  if (fewest) missing.insert(missing.end(), fewest->begin(), fewest->end());
  return missing;
}

std::string needs_of(const Names& required, const HeaderRules& rules) {
  std::string text = "the table needs a header with the columns " + listed(required, "and");
  for (const Names& set : rules.one_of)
    text += (&set == rules.one_of.data() ? ", and either " : ", or ") + listed(set, "and");
  return text;
}

std::string lack_of(const TableHeader& header, std::string_view line, const Names& missing,
                    const HeaderRules& rules) {
  for (const std::string& cell : header.written) {
    const auto [name, unit] = without_unit(cell, rules);
    if (std::ranges::count(missing, name) == 0 || (!cell.ends_with(')') && !cell.ends_with(']'))) continue;
    if (unit.starts_with("utc") || unit.starts_with("gmt"))
      return "column " + in_quotes(cell) +
             " names a time zone; give it after each time, as in 06:30:00+02:00";
    return "column " + in_quotes(cell) + " must be in " + std::string(units_of(name, rules).front());
  }
  return "no column named " + listed(missing) + " in " + in_quotes(line);
}

bool holds_a_number(std::string_view line, char delimiter) {
  RowScanner scanner(line, delimiter, 1);
  scanner.next();
  return std::ranges::any_of(scanner.cells(), [](std::string_view cell) {
    return !cell.empty() && cell.find_first_not_of("0123456789+-.,eE") == std::string_view::npos;
  });
}

// Loggers write "s,m,m" or "[s],[m],[m]" beneath the names. Only the columns that are needed are judged.
void pass_over_units(TableHeader& header, const Names& required, const HeaderRules& rules,
                     const std::string& origin) {
  const std::string_view line = header.rest.substr(0, header.rest.find('\n'));
  if (holds_a_number(line, header.delimiter)) return;
  Names needed = required;
  for (const Names& set : rules.one_of) needed.insert(needed.end(), set.begin(), set.end());
  std::erase_if(needed, [](const std::string& name) { return name == "id" || name == "name"; });
  RowScanner scanner(line, header.delimiter, 1);
  scanner.next();
  bool has_units = false;
  std::optional<std::size_t> wrong;
  for (std::size_t i = 0; i < std::min(scanner.cells().size(), header.names.size()); ++i) {
    std::string unit = lower_case(scanner.cells()[i]);
    std::erase_if(
        unit, [](char letter) { return std::string_view("()[]").find(letter) != std::string_view::npos; });
    if (unit.empty() || std::ranges::count(needed, header.names[i]) == 0) continue;
    const bool right = std::ranges::count(units_of(header.names[i], rules), unit) > 0;
    has_units = has_units || right;
    if (!right && !wrong) wrong = i;
  }
  if (!has_units) return;
  if (wrong) {
    const std::string& name = header.names[*wrong];
    throw InputError({origin, header.line + 1, static_cast<int>(*wrong + 1)},
                     "column " + in_quotes(name) + " must be in " +
                         std::string(units_of(name, rules).front()) + ", not " +
                         in_quotes(scanner.cells()[*wrong]));
  }
  header.rest.remove_prefix(std::min(line.size() + 1, header.rest.size()));
  header.lines = 2;
}

}  // namespace

TableHeader find_header(std::string_view text, const Names& required, const HeaderRules& rules,
                        const std::string& origin) {
  std::optional<TableHeader> found;
  std::size_t fewest_missing = missing_from({}, required, rules).size();
  Place likeliest{origin};
  std::string lack = text.empty() ? "is empty" : "no header";
  for (int number = 1; number <= kLastHeaderLine && !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    // A title may well mention the columns, so the header is the last such line above the data.
    if (found && !line.starts_with('#') && holds_a_number(line, found->delimiter)) break;
    if (line.size() > kLongestHeaderBytes)
      throw InputError({origin, number}, "this line is longer than 1 MiB");
    for (const char delimiter : {',', ';', '\t', '|', ' '}) {
      if (delimiter == ' ' && line.find_first_of(",;\t|") != std::string_view::npos) continue;
      if (found && line.starts_with('#')) continue;
      TableHeader header = header_in(line, delimiter, rules);
      if (header.names.size() > kMaxTableColumns)
        throw InputError({origin, number}, "more than " + std::to_string(kMaxTableColumns) + " columns");
      const Names missing = missing_from(header.names, required, rules);
      if (missing.empty()) {
        header.line = number;
        header.rest = text;
        found = std::move(header);
        break;
      }
      if (missing.size() >= fewest_missing) continue;
      fewest_missing = missing.size();
      likeliest.line = number;
      lack = lack_of(header, line, missing, rules);
    }
  }
  if (!found) throw InputError(likeliest, lack + "; " + needs_of(required, rules));
  pass_over_units(*found, required, rules, origin);
  return *found;
}

}  // namespace voxwatch
