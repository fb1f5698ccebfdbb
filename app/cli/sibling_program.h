// The programs beside `voxwatch`, which hold what it must not link.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <string>
#include <system_error>

namespace voxwatch::cli {

// This process becomes that program, or it throws.
[[noreturn]] inline void become_sibling(const std::string& name, char** argv) {
  const auto program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
  execv(program.c_str(), argv);
  const int cause = errno;
  if (cause != ENOENT)
    throw std::system_error(cause, std::generic_category(), "cannot start " + program.string());
  throw std::runtime_error("cannot start " + program.string() +
                           ", as it is not there. The package for nodes leaves it out; install the full one");
}

}  // namespace voxwatch::cli
