#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "app/cli/calibrate_arguments.h"
#include "app/cli/commands.h"

namespace voxwatch::cli {

// The solver is a program of its own, so that this one needs neither Ceres nor OpenCV.
void add_calibrate(CommandLine& line, char** argv) {
  declare_calibrate(line, [argv](const CalibrateArguments&) {
    const auto program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "voxwatch-calibrate";
    execv(program.c_str(), argv);
    throw std::system_error(errno, std::generic_category(), "cannot start " + program.string());
  });
}

}  // namespace voxwatch::cli
