#include <algorithm>
#include <format>
#include <iostream>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "core/engine/input_files.h"
#include "core/files/output_file.h"
#include "core/files/scalars.h"
#include "core/files/words.h"
#include "core/importing/importer.h"
#include "core/site/calibration_keys.h"
#include "core/site/site_file.h"

namespace voxwatch::cli {
namespace {

struct ImportArguments {
  std::vector<std::filesystem::path> files;
  std::filesystem::path out;
  std::vector<std::string> sizes, sources;
  std::string units, lens, y_axis, images;
  std::optional<double> first_pixel, fps;
};

PictureSize size_of(const std::string& text) {
  const std::size_t cross = text.find_first_of("xX,");
  const std::int64_t width = parse_whole(text.substr(0, cross)).value_or(0);
  const std::int64_t height =
      cross == std::string::npos ? 0 : parse_whole(text.substr(cross + 1)).value_or(0);
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxPictureSide) {
    throw InputError(
        std::format("--size: expected WIDTHxHEIGHT, as in 1920x1080, with sides up to {}; found {}",
                    kMaxPictureSide, in_quotes(text)));
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

double metres_in(const std::string& unit) {
  constexpr std::array<std::pair<std::string_view, double>, 5> kUnits{
      {{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}}};
  for (const auto& [word, metres] : kUnits) {
    if (lower_case(unit) == word) return metres;
  }
  if (const double metres = parse_real(unit).value_or(0); metres > 0) return metres;
  throw InputError("--units: expected m, cm, mm, in, ft or the unit's length in metres; found " +
                   in_quotes(unit));
}

ImportOptions options_of(const ImportArguments& arguments) {
  ImportOptions options;
  for (const std::string& size : arguments.sizes) options.sizes.push_back(size_of(size));
  if (!arguments.units.empty()) options.metres_in_unit = metres_in(arguments.units);
  if (!arguments.lens.empty()) options.fisheye = arguments.lens == "fisheye";
  if (!arguments.y_axis.empty()) options.y_up = arguments.y_axis == "up";
  if (!arguments.images.empty()) options.images_are_frames = arguments.images == "frames";
  options.first_pixel = arguments.first_pixel.value_or(options.first_pixel);
  options.fps = arguments.fps.value_or(options.fps);
  for (const std::string& source : arguments.sources) {
    const std::size_t sign = source.find('=');
    if (sign == std::string::npos || sign + 1 == source.size())
      throw InputError("--source: expected a camera's name and its footage, as in north=north.mp4");
    options.sources.emplace_back(source.substr(0, sign), source.substr(sign + 1));
  }
  return options;
}

std::string camera_line(const SiteCamera& camera) {
  std::string line = std::format("  {}: {} x {}, {}", camera.name, camera.size->width, camera.size->height,
                                 camera.focal_px ? word_for(camera.lens_extras.model) : "no lens");
  if (!camera.position) return line + ", no pose\n";
  const auto [x, y, z] = *camera.position;
  line += std::format(", at ({:.4g}, {:.4g}, {:.4g}) m", x, y, z);
  return line + (camera.moves() ? std::format(", the first of {} poses\n", camera.poses.size()) : "\n");
}

void import_files(const ImportArguments& arguments) {
  const ImportedSite imported = import_site(arguments.files, options_of(arguments));
  const std::vector<SiteCamera>& cameras = imported.site.cameras;
  std::vector<std::filesystem::path> inputs = imported.files;
  std::ranges::move(files_of_site(imported.site), std::back_inserter(inputs));
  OutputFile file(arguments.out, inputs);
  file.write(site_text(imported.site, arguments.out));
  file.commit();

  std::cerr << std::format("Imported {} from {} to {}\n", counted(std::ssize(cameras), "camera"),
                           listed(imported.formats, "and"), arguments.out.string());
  for (const SiteCamera& camera : cameras) std::cerr << camera_line(camera);
  for (const std::string& note : imported.notes) std::cerr << "Note: " << note << '\n';
  if (cameras.size() == 1)
    std::cerr << "Next: tracking takes two or more cameras; import their files together.\n";
  if (std::ranges::any_of(cameras, [](const SiteCamera& camera) { return camera.source.empty(); }))
    std::cerr << "Next: give each camera a source, in the site file or by --source NAME=PATH.\n";
  if (std::ranges::any_of(cameras, [](const SiteCamera& camera) { return !camera.missing_keys().empty(); }))
    std::cerr
        << "Next: find the poses with `voxwatch calibrate`, or give each camera its position and rotation.\n";
}

}  // namespace

void add_import(CommandLine& line) {
  const auto arguments = std::make_shared<ImportArguments>();
  line.add("import", "Make a site from another tool's calibration")
      .required(
          "FILE", arguments->files,
          "Files, or a folder, of OpenCV, ROS, Kalibr, COLMAP, Anipose, Pose2Sim, Caliscope, Braid, DLT or "
          "PixelToVoxelProjector")
      .required("--out", arguments->out, "The site file; - for standard output")
      .repeated("--size", arguments->sizes, "WxH",
                "Of the pictures, where no file tells it; once, or once for each camera")
      .text("--units", arguments->units, "UNIT",
            "Of the files' lengths: m, cm, mm, in, ft, or the unit's length in metres")
      .repeated("--source", arguments->sources, "NAME=PATH", "A camera's footage; may be repeated")
      .choice("--lens", arguments->lens, {"pinhole", "fisheye"},
              "What four coefficients in an OpenCV file are")
      .choice("--y-axis", arguments->y_axis, {"up", "down"},
              "Which way the rows of a DLT or Braid file count")
      .number("--first-pixel", arguments->first_pixel, 0, 1,
              "The coordinate of its centre in a DLT file; 1 by default")
      .choice("--images", arguments->images, {"cameras", "frames"},
              "Whether COLMAP's images are each a camera, or frames of cameras that move")
      .number("--fps", arguments->fps, 1e-4, 1e6, "Of images, which have no times; 30 by default")
      .example("voxwatch import intr_*.xml extr_*.xml --size 1920x1080 --units cm --out site.yaml")
      .run([arguments] { import_files(*arguments); });
}

}  // namespace voxwatch::cli
