#include "app/cli/calibrate_arguments.h"

#include <memory>

namespace voxwatch::cli {
namespace {

void require_one_method(const CalibrateArguments& given) {
  const bool board = !given.checkerboard.empty() || !given.charuco.empty();
  const bool for_motion = !given.reference.empty() || !given.positions.empty() || !given.distance.empty();
  if (!given.checkerboard.empty() && !given.charuco.empty())
    throw InputError("give --checkerboard or --charuco, not both");
  if (board && (for_motion || given.keep_lenses || given.landmarks_only || !given.landmarks.empty())) {
    throw InputError(
        "a board gives lenses alone; find the poses in a second run, on the site that this one writes");
  }
  if (!board && !given.board_footage.empty())
    throw InputError("--board-footage needs --checkerboard or --charuco");
  if (given.landmarks_only && (given.landmarks.empty() || for_motion)) {
    throw InputError(
        "--landmarks-only needs --landmarks, and takes no --reference, --positions or --distance");
  }
  if (given.out == "-") throw InputError("--out must name a file, since the report goes to standard output");
}

}  // namespace

void declare_calibrate(CommandLine& line, const std::function<void(const CalibrateArguments&)>& action) {
  const auto arguments = std::make_shared<CalibrateArguments>();
  line.add("calibrate", "Find the cameras' poses, clocks and lenses from what moves")
      .required("SITE", arguments->site, "A site file; each camera needs only a name and a source")
      .required("--out", arguments->out, "The calibrated site")
      .option("--reference", arguments->reference,
              "The flyer's log: time, and x,y,z or latitude,longitude,altitude")
      .option("--positions", arguments->positions, "Surveyed cameras: camera, and a point as for --reference")
      .option("--landmarks", arguments->landmarks,
              "Known points: camera,pixel_x,pixel_y, and a point likewise")
      .text("--distance", arguments->distance, "A,B,METRES", "The distance between two cameras")
      .flag("--keep-lenses", arguments->keep_lenses, "Do not refine the lenses that the site gives")
      .number("--duration", arguments->duration_s, 1e-3, 1e7,
              "Seconds of each source to read; all by default")
      .flag("--landmarks-only", arguments->landmarks_only,
            "Pose each camera from its landmarks, with no motion")
      .text("--checkerboard", arguments->checkerboard, "9x6",
            "Find lenses alone, from a board of so many inner corners")
      .text("--charuco", arguments->charuco, "7x5", "The same, from a ChArUco board of so many squares")
      .repeated("--board-footage", arguments->board_footage, "CAMERA=PATH",
                "Footage of the board; may be repeated. By default, every camera's source")
      .flag("--json", arguments->json, "Print the report as JSON")
      .settings(arguments->settings)
      .example("voxwatch calibrate site.yaml --out solved.yaml --distance north,east,41.5")
      .run([arguments, action] {
        require_one_method(*arguments);
        action(*arguments);
      });
}

}  // namespace voxwatch::cli
