#include "core/outlets/line_file.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "core/files/input_error.h"

namespace voxwatch {
namespace {

[[noreturn]] void fail(int error) {
  throw std::system_error(error, std::generic_category(), "cannot be written");
}

// Whether a crash has left its last line unfinished.
bool check_earlier_lines(const std::string& path, std::string_view opening) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(path, missing) || std::filesystem::is_empty(path, missing))
    return false;
  std::ifstream file(path, std::ios::binary);
  std::string start(opening.size(), ' ');
  if (!file.read(start.data(), std::ssize(start)) || start != opening)
    throw InputError({path}, "this file holds something else; choose another name");
  return file.seekg(-1, std::ios::end).get() != '\n';
}

}  // namespace

LineFile::LineFile(std::string path, std::string_view opening, std::string header)
    : path_(std::move(path)), header_(std::move(header)) {
  const bool unfinished = check_earlier_lines(path_, opening);
  try {
    write(unfinished ? "\n" : "");
  } catch (const std::system_error& error) {
    if (error.code().value() == ENXIO) return;  // a named pipe, which may get its reader later
    if (descriptor_ >= 0) close(descriptor_);
    throw InputError({path_}, error.what());
  }
}

LineFile::LineFile(int descriptor) : descriptor_(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)) {}

LineFile::~LineFile() {
  if (descriptor_ >= 0) close(descriptor_);
}

void LineFile::follow_path() {
  struct stat named{};
  struct stat held{};
  if (path_.empty() || (stat(path_.c_str(), &named) == 0 && fstat(descriptor_, &held) == 0 &&
                        named.st_ino == held.st_ino && named.st_dev == held.st_dev)) {
    return;
  }
  const int opened = open(path_.c_str(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
  if (opened < 0) fail(errno);
  if (descriptor_ >= 0) close(descriptor_);
  descriptor_ = opened;
}

void LineFile::write(std::string_view lines, const std::stop_token& stop) {
  follow_path();
  if (!header_.empty() && lseek(descriptor_, 0, SEEK_END) == 0) append(header_, stop);
  append(lines, stop);
}

void LineFile::append(std::string_view lines, const std::stop_token& stop) {
  struct stat before{};
  if (fstat(descriptor_, &before) != 0) fail(errno);
  const bool regular = S_ISREG(before.st_mode);
  while (!lines.empty()) {
    // A pipe that is ready takes PIPE_BUF bytes without blocking.
    pollfd ready{descriptor_, POLLOUT, 0};
    if (!regular && poll(&ready, 1, 50) <= 0) {
      if (stop.stop_requested()) fail(ECANCELED);
      continue;
    }
    const std::string_view part = regular ? lines : lines.substr(0, PIPE_BUF);
    const ssize_t written = ::write(descriptor_, part.data(), part.size());
    if (written >= 0) {
      lines.remove_prefix(written);
    } else if (const int error = errno; error != EINTR && error != EAGAIN) {
      if (regular && !path_.empty() && ftruncate(descriptor_, before.st_size) != 0) fail(errno);
      fail(error);
    }
  }
}

}  // namespace voxwatch
