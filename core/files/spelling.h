// One name as different systems spell it. A Mac parts an accent from its letter, and Windows minds no case,
// so a file that was copied from either may not be called what the file that names it says. Any thread.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace voxwatch {

// Whether they differ at most in how their accents are stored.
bool is_same_name(std::string_view one, std::string_view other);

// The first of `items` whose `name` is that; else their end.
auto find_named(auto& items, std::string_view name) {
  return std::ranges::find_if(items, [&](const auto& item) { return is_same_name(item.name, name); });
}

// It lists each folder at most once. One thread at a time.
class PathSpeller {
 public:
  // A part that is not there becomes the one entry of its folder that differs only in case or in how its
  // accents are stored. Where there is none, or several, `path` is given back.
  std::filesystem::path as_on_disk(const std::filesystem::path& path);

 private:
  using Names = std::multimap<std::string, std::filesystem::path>;

  const Names& names_in(const std::filesystem::path& folder);

  std::map<std::filesystem::path, Names> folders_;
};

}  // namespace voxwatch
