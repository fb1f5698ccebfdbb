#include "core/files/spelling.h"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

// With each accent joined to its letter. Text that is not UTF-8 stays as it is.
std::string mapped(std::string_view text, bool folds_case) {
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE |
                                                      (folds_case ? UTF8PROC_CASEFOLD : 0));
  utf8proc_uint8_t* made = nullptr;
  const utf8proc_ssize_t size =
      utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &made, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(made, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(made), size);
}

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(path, ignored));
}

}  // namespace

bool is_same_name(std::string_view one, std::string_view other) {
  return one == other || mapped(one, false) == mapped(other, false);
}

fs::path PathSpeller::as_on_disk(const fs::path& path) {
  if (is_there(path)) return path;
  fs::path found;
  for (const fs::path& part : path) {
    if (is_there(found / part)) {
      found /= part;
      continue;
    }
    const auto [first, end] = names_in(found).equal_range(mapped(part.native(), true));
    if (std::distance(first, end) != 1) return path;
    found /= first->second;
  }
  return found;
}

const PathSpeller::Names& PathSpeller::names_in(const fs::path& folder) {
  const auto [place, is_new] = folders_.try_emplace(folder);
  if (!is_new) return place->second;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path name = entry->path().filename();
    place->second.emplace(mapped(name.native(), true), name);
  }
  return place->second;
}

}  // namespace voxwatch
