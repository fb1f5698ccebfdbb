#include <format>
#include <iostream>
#include <memory>
#include <ranges>

#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "core/files/scalars.h"
#include "core/files/spelling.h"
#include "core/files/text_file.h"
#include "core/files/words.h"
#include "core/importing/ray_sums.h"

namespace voxwatch::cli {
namespace {

constexpr std::size_t kMostMetadataBytes = 256 << 20;
constexpr double kUsualThreshold = 2;

struct ProjectArguments {
  std::filesystem::path metadata, folder, out;
  std::optional<int> side;
  std::optional<double> voxel_m, threshold;
  std::string centre;
};

Vec3 point_of(const std::string& text) {
  std::vector<double> numbers;
  bool sound = true;
  for (const auto letters : std::views::split(text, ',')) {
    const auto number = parse_real({letters.begin(), letters.end()});
    sound = sound && number && std::abs(*number) <= 1e8;
    numbers.push_back(number.value_or(0));
  }
  if (!sound || numbers.size() != 3)
    throw InputError("--centre: expected X,Y,Z in metres, as in 0,0,500; found " + in_quotes(text));
  return {numbers[0], numbers[1], numbers[2]};
}

void project(const ProjectArguments& arguments) {
  VoxelGrid grid;
  grid.side = arguments.side.value_or(grid.side);
  grid.voxel_m = arguments.voxel_m.value_or(grid.voxel_m);
  if (!arguments.centre.empty()) grid.centre = point_of(arguments.centre);
  std::vector<MetadataCamera> cameras =
      parse_metadata(read_text_file(arguments.metadata, kMostMetadataBytes), arguments.metadata);
  if (std::error_code error; !std::filesystem::is_directory(arguments.folder, error))
    throw InputError(Place{arguments.folder}, "is no folder; name the one that holds the images");
  std::vector<std::filesystem::path> inputs{arguments.metadata};
  PathSpeller speller;
  for (MetadataCamera& camera : cameras) {
    for (MetadataImage& image : camera.images) {
      inputs.push_back(speller.as_on_disk(arguments.folder / image.file));
      image.file = inputs.back().lexically_proximate(arguments.folder);
    }
  }
  OutputFile file(arguments.out, inputs);

  RaySums sums(grid);
  int pairs = 0;
  int warnings = 0;
  constexpr int kMostWarnings = 5;
  const auto warn = [&](const std::string& text) {
    if (++warnings <= kMostWarnings) std::cerr << "voxwatch: warning: " << text << '\n';
  };
  for (const MetadataCamera& camera : cameras)
    pairs += sums.add_camera(camera, arguments.folder, arguments.threshold.value_or(kUsualThreshold), warn);
  if (warnings > kMostWarnings)
    std::cerr << std::format("voxwatch: warning: and {} more\n", warnings - kMostWarnings);
  if (pairs == 0) {
    throw InputError(Place{arguments.metadata},
                     std::format("no camera has two images of one size in {}, so there is nothing to compare",
                                 arguments.folder.string()));
  }
  write_voxel_file(grid, sums.values(), file);
  file.commit();
  std::cerr << std::format("Projected {} from {} of images: a sum of {:.4g} in {}, saved to {}\n",
                           counted(sums.rays(), "pixel"), counted(pairs, "pair"), sums.sum(),
                           counted(sums.lit(), "voxel"), arguments.out.string());
  if (sums.rays() > 0 && sums.lit() == 0)
    std::cerr
        << "voxwatch: warning: no ray crosses the grid; place it with --centre, --voxels and --voxel-size\n";
}

}  // namespace

void add_project(CommandLine& line) {
  const auto arguments = std::make_shared<ProjectArguments>();
  line.add("project", "Write PixelToVoxelProjector's voxel file from its metadata and images")
      .required("METADATA", arguments->metadata, "The metadata.json")
      .required("IMAGE_FOLDER", arguments->folder, "The folder that holds its images")
      .required("OUT", arguments->out, "The voxel file")
      .number("--voxels", arguments->side, 1, kMaxGridSide, "Along each side of the grid; 500 by default")
      .number("--voxel-size", arguments->voxel_m, 1e-6, 1e6, "In metres; 6 by default")
      .text("--centre", arguments->centre, "X,Y,Z", "Of the grid, in metres; 0,0,500 by default")
      .number("--threshold", arguments->threshold, 0, 255,
              "The grey levels that a change must exceed; 2 by default")
      .example("voxwatch project motionimages/metadata.json motionimages voxel_grid.bin")
      .run([arguments] { project(*arguments); });
}

}  // namespace voxwatch::cli
