// A temporary folder for one test, removed with its owner.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace voxwatch::testing {

class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

  // Writes the file, and any folders that lead to it; returns its path.
  std::filesystem::path write(std::string_view name, std::string_view content) const;
  std::string read(std::string_view name) const;

 private:
  std::filesystem::path path_;
};

// In order of their names.
std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder);

}  // namespace voxwatch::testing
