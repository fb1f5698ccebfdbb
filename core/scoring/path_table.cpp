#include "core/scoring/path_table.h"

#include <algorithm>
#include <format>
#include <string>
#include <unordered_map>

#include "core/files/table_reader.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

// Of times and positions: far beyond any site's, and yet their squares are finite.
constexpr double kLargest = 1e15;

void put_in_order(Path& path, const std::optional<std::string>& id, const Place& place) {
  std::ranges::sort(path, {}, &PathPoint::time_s);
  const auto clash = std::ranges::adjacent_find(path, [](const PathPoint& a, const PathPoint& b) {
    return a.time_s == b.time_s && a.position != b.position;
  });
  if (clash == path.end()) return;
  if (id)
    throw InputError(place, std::format("id {} has two positions at time {}", in_quotes(*id), clash->time_s));
  throw InputError(
      place, std::format("two positions at time {}, and no column 'id' to tell them apart", clash->time_s));
}

class SpreadColumns {
 public:
  explicit SpreadColumns(const TableReader& table)
      : sigmas_{table.find_column("sx"), table.find_column("sy"), table.find_column("sz")},
        correlations_{table.find_column("rxy"), table.find_column("rxz"), table.find_column("ryz")} {}

  // Nothing unless the row has all three sigmas. A missing correlation is 0.
  std::optional<Spread> read(TableReader& table) const {
    const auto is_missing = [&](std::optional<std::size_t> column) {
      return !column || table.is_blank(*column);
    };
    if (std::ranges::any_of(sigmas_, is_missing)) return std::nullopt;
    const auto read_three = [&](const Columns& columns, double least, double most, const char* expected) {
      std::array<float, 3> values{};
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (is_missing(columns[i])) continue;
        const std::size_t column = columns[i].value_or(0);
        const double value = table.real(column);
        if (value < least || value > most)
          table.fail(column, std::format("expected {}, found {}", expected, in_quotes(table.text(column))));
        values[i] = static_cast<float>(value);
      }
      return Vec3f{values[0], values[1], values[2]};
    };
    return Spread{read_three(sigmas_, 0, 1e30, "a standard deviation of 0 or more"),
                  read_three(correlations_, -1, 1, "a correlation from -1 to 1")};
  }

 private:
  using Columns = std::array<std::optional<std::size_t>, 3>;

  Columns sigmas_, correlations_;
};

}  // namespace

std::vector<Path> read_paths(const std::filesystem::path& file) {
  TableReader table(file, {"time", "x", "y", "z"});
  const std::optional<std::size_t> id = table.find_column("id");
  const std::size_t time = table.column("time");
  const std::size_t x = table.column("x");
  const std::size_t y = table.column("y");
  const std::size_t z = table.column("z");
  const SpreadColumns spread(table);

  const auto real = [&](std::size_t column) { return table.real(column, -kLargest, kLargest); };
  std::vector<Path> paths;
  std::unordered_map<std::string, std::size_t> index_of;
  while (table.next_row()) {
    const double time_s = real(time);
    // Motion capture and loggers keep a row for an instant at which they lost the object.
    if (table.is_blank(x) && table.is_blank(y) && table.is_blank(z)) continue;
    if (id && table.text(*id).empty()) table.fail(*id, "the id is missing");
    const auto [entry, is_new] = index_of.try_emplace(std::string(id ? table.text(*id) : ""), paths.size());
    if (is_new) paths.emplace_back();
    paths[entry->second].push_back({time_s, {real(x), real(y), real(z)}, spread.read(table)});
  }
  for (const auto& [name, index] : index_of)
    put_in_order(paths[index], id ? std::optional(name) : std::nullopt, {file});
  return paths;
}

}  // namespace voxwatch
