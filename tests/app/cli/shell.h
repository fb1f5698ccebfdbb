// Runs lines of the shell in a scratch folder, with the programs that were built and FFmpeg on the path.
#pragma once

#include <string>

#include "tests/support/program.h"

namespace voxwatch::testing {

inline std::filesystem::path programs_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

inline Outcome shell(const ScratchFolder& folder, const std::string& lines) {
  return Program("/bin/sh", {"-ec", "cd \"$1\"; PATH=$2:$3:$PATH\n" + lines, "sh", folder.path(),
                             programs_folder(), std::filesystem::path(VOXWATCH_FFMPEG).parent_path()})
      .wait();
}

}  // namespace voxwatch::testing
