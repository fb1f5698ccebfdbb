// The error for anything that the user can mend: a file, a key, a value or a flag. Programs exit with 2.
#pragma once

#include <stdexcept>
#include <string>

namespace voxwatch {

// Where a piece of input stands: a file or a flag, and a line and column counted from 1 (0 where unknown).
struct Place {
  std::string origin;
  int line = 0;
  int column = 0;

  std::string text() const {
    return origin + (line > 0 ? ":" + std::to_string(line) : "") +
           (column > 0 ? ":" + std::to_string(column) : "");
  }
};

class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  InputError(const Place& place, const std::string& cause)
      : std::runtime_error(place.origin.empty() ? cause : place.text() + ": " + cause) {}
};

}  // namespace voxwatch
