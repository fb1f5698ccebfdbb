#include "core/files/built_in.h"

#include <array>
#include <filesystem>

namespace voxwatch {
namespace {

struct BuiltInFile {
  std::string_view path;
  std::string_view text;
};

constexpr std::array kFiles{
#include "built_in_files.inc"
};

}  // namespace

std::optional<std::string_view> built_in_file(std::string_view path) {
  for (const BuiltInFile& file : kFiles) {
    if (file.path == path) return file.text;
  }
  return std::nullopt;
}

std::vector<std::string> built_in_names(std::string_view folder) {
  std::vector<std::string> names;
  for (const BuiltInFile& file : kFiles) {
    const std::filesystem::path path = file.path;
    if (path.parent_path() == folder) names.push_back(path.stem());
  }
  return names;
}

}  // namespace voxwatch
