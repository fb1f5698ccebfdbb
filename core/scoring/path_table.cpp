#include "core/scoring/path_table.h"

#include <algorithm>
#include <format>
#include <string>
#include <unordered_map>

#include "core/files/table_reader.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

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

}  // namespace

std::vector<Path> read_paths(const std::filesystem::path& file) {
  TableReader table(file, {"time", "x", "y", "z"});
  const std::optional<std::size_t> id = table.find_column("id");
  const std::size_t time = table.column("time");
  const std::size_t x = table.column("x");
  const std::size_t y = table.column("y");
  const std::size_t z = table.column("z");

  std::vector<Path> paths;
  std::unordered_map<std::string, std::size_t> index_of;
  while (table.next_row()) {
    const double time_s = table.real(time);
    // Motion capture and loggers keep a row for an instant at which they lost the object.
    if (table.is_blank(x) && table.is_blank(y) && table.is_blank(z)) continue;
    if (id && table.text(*id).empty()) table.fail(*id, "the id is missing");
    const auto [entry, is_new] = index_of.try_emplace(std::string(id ? table.text(*id) : ""), paths.size());
    if (is_new) paths.emplace_back();
    paths[entry->second].push_back({time_s, {table.real(x), table.real(y), table.real(z)}});
  }
  for (const auto& [name, index] : index_of)
    put_in_order(paths[index], id ? std::optional(name) : std::nullopt, {file});
  return paths;
}

}  // namespace voxwatch
