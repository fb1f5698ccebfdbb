// A result file that appears whole or not at all. It is written beside its target and renamed by commit(), so
// a failed run leaves an earlier result as it was. "-" is standard output. One thread at a time.
#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

namespace voxwatch {

class OutputFile {
 public:
  // Throws InputError where the file cannot be written, or is one of `inputs`.
  explicit OutputFile(const std::filesystem::path& target,
                      std::span<const std::filesystem::path> inputs = {});
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  // These throw std::system_error, as when the disk is full.
  void write(std::string_view text);
  void commit();
  // For what is worth having of a run that failed. Where the target holds an earlier result, this goes beside
  // it, as tracks.incomplete.csv, and gives that name.
  std::optional<std::filesystem::path> commit_incomplete();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path target_;
  std::filesystem::path draft_;  // empty where the target is a pipe or a device, and is written directly
  std::FILE* stream_ = nullptr;
};

// Whether both name one file, which need not be there yet.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace voxwatch
