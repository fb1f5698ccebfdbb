#include "app/cli/calibrate_arguments.h"
#include "app/cli/commands.h"
#include "app/cli/sibling_program.h"

namespace voxwatch::cli {

// The solver is a program of its own, so that this one needs neither Ceres nor OpenCV.
void add_calibrate(CommandLine& line, char** argv) {
  declare_calibrate(line, [argv](const CalibrateArguments&) { become_sibling("voxwatch-calibrate", argv); });
}

}  // namespace voxwatch::cli
