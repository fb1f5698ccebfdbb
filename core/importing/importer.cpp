#include "core/importing/importer.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>
#include <ranges>

#include "core/files/spelling.h"
#include "core/files/text_file.h"
#include "core/files/words.h"
#include "core/files/yaml_tree.h"
#include "core/importing/metadata.h"
#include "core/importing/readers.h"
#include "core/site/site_file.h"

namespace voxwatch {
namespace {

using namespace importing;
namespace fs = std::filesystem;

constexpr std::size_t kMostColmapBytes = std::size_t{1} << 30;  // images.txt lists every feature

constexpr std::string_view kMetadataFormat = "PixelToVoxelProjector";
constexpr std::string_view kUnknown =
    "this is no calibration of a known format: OpenCV YAML or XML, ROS camera_info, Kalibr, COLMAP text, "
    "Anipose, "
    "Pose2Sim, Caliscope, Braid XML, DLT coefficients or PixelToVoxelProjector's metadata.json";

void refuse_binary_model(const fs::path& file) {
  if (file.filename() != "cameras.bin" && file.filename() != "images.bin") return;
  throw InputError(Place{file},
                   "COLMAP's binary model is not read; run colmap model_converter --output_type TXT");
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code error;
  if (fs::exists(folder / "metadata.json", error)) return {folder / "metadata.json"};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    const fs::path name = entry.path().filename();
    const std::array<std::string_view, 7> kinds{".xml", ".yaml", ".yml", ".json", ".toml", ".csv", ".txt"};
    if (name.native().starts_with('.') || name == "points3D.txt" || !entry.is_regular_file(error)) continue;
    if (std::ranges::count(kinds, lower_case(name.extension().native())) > 0) files.push_back(entry);
  }
  if (files.empty() && fs::exists(folder / "cameras.bin", error)) refuse_binary_model(folder / "cameras.bin");
  if (files.empty()) throw InputError(Place{folder}, "this folder holds no calibration file");
  std::ranges::sort(files);
  return files;
}

bool is_toml(std::string_view text) {
  bool has_table = false;
  for (const auto letters : std::views::split(text, '\n')) {
    const std::string_view line = trimmed({letters.begin(), letters.end()});
    if (has_table && line.find('=') != std::string_view::npos) return true;
    has_table = has_table || (line.starts_with('[') && line.find(',') > line.find(']'));
  }
  return false;
}

// Sorts files by format, and reads at once those that stand alone.
class Sorter {
 public:
  explicit Sorter(Findings& findings) : findings_(findings) {}

  void take(const fs::path& file) {
    refuse_binary_model(file);
    std::string text = read_text_file(
        file, lower_case(file.extension().native()) == ".txt" ? kMostColmapBytes : kMaxYamlBytes);
    const std::size_t start = text.find_first_not_of(" \t\n");
    if (start == std::string::npos) {
      if (file.filename() == "points3D.txt") return;
      throw InputError(Place{file}, "this file is empty");
    }
    if (const auto part = colmap_part(text)) return take_colmap(*part, {file, std::move(text)});
    if (text.size() > kMaxYamlBytes) throw InputError(Place{file}, std::string(kUnknown));
    if (text[start] == '<') return take_xml(text, file);
    if (is_metadata(text)) return take_metadata(text, file);
    if (is_toml(text)) return read_toml_cameras(parse_toml(text, file), findings_);
    if (is_dlt(text)) return read_dlt(text, file, findings_);
    if (text.find(':') == std::string::npos) throw InputError(Place{file}, std::string(kUnknown));
    // OpenCV's first line, %YAML:1.0, is not YAML.
    if (text.substr(start, 5) == "%YAML") text[start] = '#';
    take_yaml(YamlNode::parse(text, file));
  }

  void read_the_rest() {
    if (!opencv_.empty()) read_opencv(opencv_, findings_);
    if (!ros_.empty()) read_ros(ros_, findings_);
    if (colmap_cameras_) read_colmap(*colmap_cameras_, colmap_images_, findings_);
    if (colmap_images_ && !colmap_cameras_)
      throw InputError({colmap_images_->origin},
                       "COLMAP's images need their lenses; import cameras.txt with it");
  }

 private:
  void take_colmap(ColmapPart part, TextFile file) {
    if (part == ColmapPart::kOther)
      return findings_.note({file.origin}, "it is passed over, since images.txt holds each pose");
    std::optional<TextFile>& slot = part == ColmapPart::kCameras ? colmap_cameras_ : colmap_images_;
    if (slot)
      throw InputError({file.origin},
                       std::format("{} is of another COLMAP model; import one at a time", slot->origin));
    slot = std::move(file);
  }

  void take_xml(std::string_view text, const fs::path& file) {
    std::string top;
    const YamlNode root = parse_xml(text, file, top);
    if (top == "multi_camera_reconstructor" || top == "single_camera_calibration")
      return read_braid(root, findings_);
    if (top != "opencv_storage") throw InputError(Place{file}, std::string(kUnknown));
    take_opencv(root);
  }

  void take_metadata(std::string_view text, const fs::path& file) {
    findings_.name_format(std::string(kMetadataFormat));
    const ImportOptions& options = findings_.options();
    const auto size = options.sizes.empty() ? std::nullopt : std::optional(options.sizes.front());
    const double unit_m = findings_.known_unit_m();
    findings_.note({file}, std::format("it has no times, so its images are taken at {:g} a second (--fps)",
                                       options.fps));
    for (const MetadataCamera& camera : parse_metadata(text, file)) {
      const auto bare = std::ranges::find(camera.images, false, &MetadataImage::states_field_of_view);
      if (bare != camera.images.end())
        findings_.note(place_of_entry(file, bare->entry), "it has no fov_degrees, so 60 is taken");
    }
    for (SiteCamera& camera : metadata_site(text, file, options.fps, size).cameras) {
      camera.position = *camera.position * unit_m;
      for (TimedPose& timed : camera.poses) timed.pose.position = timed.pose.position * unit_m;
      findings_.add(std::move(camera));
    }
  }

  void take_yaml(const YamlNode& root) {
    if (!root.is_map()) throw InputError({root.place().origin}, std::string(kUnknown));
    if (is_kalibr(root)) return read_kalibr(root, findings_);
    if (is_ros(root)) return ros_.push_back(root);
    if (root.find("cameras") && root.find("version"))
      throw InputError({root.place().origin}, "this is a site file already, and needs no import");
    take_opencv(root);
  }

  void take_opencv(const YamlNode& root) {
    if (root.is_map() && is_opencv(root)) return opencv_.push_back(root);
    throw InputError(
        {root.place().origin},
        std::format("{}. From OpenCV, expected a camera_matrix, or an rvec and a tvec", kUnknown));
  }

  Findings& findings_;
  std::vector<YamlNode> opencv_, ros_;
  std::optional<TextFile> colmap_cameras_, colmap_images_;
};

void attach_sources(const ImportOptions& options, Site& site) {
  std::vector<std::string> names;
  names.reserve(site.cameras.size());
  for (const SiteCamera& camera : site.cameras) names.push_back(camera.name);
  for (const auto& [name, source] : options.sources) {
    const auto camera = find_named(site.cameras, name);
    if (camera == site.cameras.end())
      throw InputError(
          std::format("--source: there is no camera {}; {}", in_quotes(name), suggestion(name, names)));
    camera->source = source;
    std::error_code no_folder;
    if (fs::is_directory(source, no_folder)) {
      camera->fps = options.fps;
    } else {
      camera->images.clear();
    }
  }
}

// Holds the cameras to a site file's limits: each alone, so that a fault is named by its place, and then all.
void require_readable(const Site& site) {
  const auto require = [](const Site& part, const Place& place, const std::string& fault) {
    try {
      parse_site(site_text(part, "site.yaml"), "");
    } catch (const InputError& error) {
      throw InputError(place, std::format("{} fit a site file: {}", fault, error.what()));
    }
  };
  for (const SiteCamera& camera : site.cameras) {
    Site alone;
    alone.cameras = {camera};
    require(alone, camera.place, std::format("camera {} does not", in_quotes(camera.name)));
  }
  if (std::ranges::any_of(site.cameras, [](const SiteCamera& camera) { return !camera.images.empty(); }))
    require(site, {}, "so many images do not");
}

void note_blind_corners(const SiteCamera& own, std::vector<std::string>& notes) {
  if (!own.focal_px) return;
  const Camera camera({*own.size, *own.focal_px, *own.centre_px, own.distortion, own.lens_extras}, {});
  constexpr int kSteps = 20;
  int blind = 0;
  for (int row = 0; row < kSteps; ++row) {
    for (int column = 0; column < kSteps; ++column)
      blind +=
          camera.ray({(column + 0.5) / kSteps * own.size->width, (row + 0.5) / kSteps * own.size->height})
              ? 0
              : 1;
  }
  if (blind == 0) return;
  notes.push_back(std::format(
      "camera {} is followed to {:.0f} degrees off its axis, which leaves out {:.1f}% of its picture",
      in_quotes(own.name), std::atan(camera.lens().max_radius) * 180 / std::numbers::pi,
      100.0 * blind / (kSteps * kSteps)));
}

}  // namespace

ImportedSite import_site(std::span<const fs::path> files, const ImportOptions& options) {
  std::vector<fs::path> all;
  for (const fs::path& given : files) {
    std::error_code no_folder;
    for (const fs::path& file : fs::is_directory(given, no_folder) ? files_in(given) : std::vector{given}) {
      if (std::ranges::count(all, file) == 0) all.push_back(file);
    }
  }
  Findings findings(options);
  Sorter sorter(findings);
  for (const fs::path& file : all) sorter.take(file);
  sorter.read_the_rest();
  ImportedSite imported = findings.finish();
  imported.files = std::move(all);
  if (imported.site.cameras.empty()) throw InputError("the files hold no camera to import");
  if (imported.formats.size() == 1 && imported.formats.front() == kMetadataFormat)
    imported.site.settings = metadata_settings(imported.site);
  attach_sources(options, imported.site);
  require_readable(imported.site);
  for (const SiteCamera& camera : imported.site.cameras) note_blind_corners(camera, imported.notes);
  if (imported.formats.size() > 1)
    imported.notes.emplace_back(
        "the files come from several tools; their poses are taken to be in one world");
  return imported;
}

}  // namespace voxwatch
