// Where `track` puts its rows: one table that appears whole at the end or, with --rotate, a row of tables
// that grow in place and replace nothing. One thread at a time.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "core/files/output_file.h"
#include "core/outlets/line_file.h"

namespace voxwatch::cli {

// "20260501T043000Z"
std::string utc_stamp(std::chrono::system_clock::time_point time);

class TrackTable {
 public:
  // Throws InputError.
  TrackTable(std::filesystem::path out, std::optional<int> rotate_s,
             std::span<const std::filesystem::path> inputs);

  // These throw std::system_error, as when the disk is full.
  void begin();
  void write(const std::string& rows);  // of one step
  // That of a run which is not `complete` replaces no earlier table.
  void commit(bool complete);

  // For the summary.
  std::string name() const;

 private:
  std::filesystem::path part_named(const std::string& stamp) const;
  void rotate_if_due();

  std::filesystem::path out_;
  std::optional<int> rotate_s_;
  std::optional<OutputFile> whole_;
  std::optional<LineFile> part_;
  std::int64_t period_ = 0;
};

}  // namespace voxwatch::cli
