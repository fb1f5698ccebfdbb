// Finds a table's header among the lines above its data, and what its columns are called. Any thread.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace voxwatch {

// All names are in lower case.
struct HeaderRules {
  std::vector<std::vector<std::string>> one_of;                  // sets of columns, of which it needs one
  std::vector<std::pair<std::string, std::string>> other_names;  // such as {"lat", "latitude"}
  bool in_pixels = false;                                        // x and y are, and not in metres
};

struct TableHeader {
  std::vector<std::string> written;  // in lower case
  std::vector<std::string> names;    // without a unit that is the right one, as in "Time (s)"
  char delimiter = ',';
  int line = 0;
  int lines = 1;          // 2 with a row of units
  std::string_view rest;  // the text below it
};

// Throws InputError, which names what the likeliest line lacks.
TableHeader find_header(std::string_view text, const std::vector<std::string>& required,
                        const HeaderRules& rules, const std::string& origin);

}  // namespace voxwatch
