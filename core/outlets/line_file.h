// A file or a pipe that grows by whole lines, so that it can be read meanwhile. A file that is moved away, as
// by logrotate, is begun anew. One thread at a time.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

namespace voxwatch {

class LineFile {
 public:
  // Adds to a file only if it is empty or starts with `opening`, so that a slip spoils no other. An empty one
  // gets the header. Throws InputError.
  LineFile(std::string path, std::string_view opening, std::string header = "");
  // Such as standard output's.
  explicit LineFile(int descriptor);
  ~LineFile();
  LineFile(const LineFile&) = delete;
  LineFile& operator=(const LineFile&) = delete;

  // Throws std::system_error, and then a file is as it was. The token ends the wait for a pipe's reader.
  void write(std::string_view lines, const std::stop_token& stop = {});

 private:
  void follow_path();
  void append(std::string_view lines, const std::stop_token& stop);

  std::string path_;
  std::string header_;
  int descriptor_ = -1;
};

}  // namespace voxwatch
