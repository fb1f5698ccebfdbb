// COLMAP's text model. cameras.txt holds lenses, whose first pixel has its centre at (0.5, 0.5). images.txt
// holds a pose for each image, from the world to the camera, as a Hamilton quaternion and a translation.
#include <algorithm>
#include <format>
#include <map>
#include <set>

#include "core/capture/image_sequence.h"
#include "core/files/words.h"
#include "core/geometry/rotation.h"
#include "core/importing/camera_values.h"
#include "core/importing/readers.h"
#include "core/importing/wide_lenses.h"
#include "core/site/calibration_keys.h"

namespace voxwatch::importing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string_view>;

// Of images, and of lenses: about as many poses as a site file holds.
constexpr std::size_t kMostEntries = 30'000;

struct Model {
  std::string_view name;
  std::size_t focals, terms;
};

constexpr std::array<Model, 17> kModels{{{"SIMPLE_PINHOLE", 1, 0},
                                         {"PINHOLE", 2, 0},
                                         {"SIMPLE_RADIAL", 1, 1},
                                         {"RADIAL", 1, 2},
                                         {"OPENCV", 2, 4},
                                         {"FULL_OPENCV", 2, 8},
                                         {"SIMPLE_FISHEYE", 1, 0},
                                         {"FISHEYE", 2, 0},
                                         {"SIMPLE_RADIAL_FISHEYE", 1, 1},
                                         {"RADIAL_FISHEYE", 1, 2},
                                         {"OPENCV_FISHEYE", 2, 4},
                                         {"THIN_PRISM_FISHEYE", 2, 8},
                                         {"RAD_TAN_THIN_PRISM_FISHEYE", 2, 12},
                                         {"FOV", 2, 1},
                                         {"SIMPLE_DIVISION", 1, 1},
                                         {"DIVISION", 2, 1},
                                         {"EUCM", 2, 2}}};

// Gives each line that is neither empty nor a comment, until `visit` returns false.
template <class Visit>
void for_lines(std::string_view text, Visit visit) {
  for (int number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    const std::string_view line = trimmed(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
    if (!line.empty() && !line.starts_with('#') && !visit(line, number)) return;
  }
}

double number_of(std::string_view word, const Place& place) {
  const auto number = parse_real(word);
  if (!number) throw InputError(place, "expected a number, found " + in_quotes(word));
  return *number;
}

void set_terms(std::string_view model, std::vector<double> k, SiteCamera& camera, Findings& findings) {
  const std::string name(model);
  if (model == "FOV") return fit_fisheye(field_of_view_curve(k[0]), name, camera, findings);
  if (model == "EUCM") return fit_fisheye(extended_unified_curve(k[0], k[1]), name, camera, findings);
  if (model.ends_with("DIVISION")) return fit_fisheye(division_curve(k[0]), name, camera, findings);
  if (model == "THIN_PRISM_FISHEYE") k = {k[0], k[1], k[4], k[5], k[2], k[3], k[6], k[7]};
  if (!model.ends_with("FISHEYE"))
    return set_distortion(camera, k.size() == 8 ? LensModel::kRational : LensModel::kRadialTangential, k);
  if (k.size() > 4 && std::ranges::any_of(std::span(k).subspan(4), std::identity{})) {
    throw InputError(camera.place,
                     std::format("the tangential and thin-prism terms of {} cannot be modelled; "
                                 "reconstruct with OPENCV_FISHEYE",
                                 model));
  }
  set_distortion(camera, LensModel::kFisheye, k);
}

SiteCamera read_lens(const Words& words, const Place& place, Findings& findings) {
  if (words.size() < 4) throw InputError(place, "expected CAMERA_ID, MODEL, WIDTH, HEIGHT and PARAMS[]");
  const auto* const model =
      std::ranges::find(kModels, lower_case(words[1]), [](const Model& one) { return lower_case(one.name); });
  if (model == kModels.end())
    throw InputError(place, std::format("the camera model {} cannot be modelled", in_quotes(words[1])));
  const std::size_t count = model->focals + 2 + model->terms;
  if (words.size() != 4 + count)
    throw InputError(place,
                     std::format("{} has {} parameters, not {}", model->name, count, words.size() - 4));
  const auto side = [&](std::string_view word) {
    const auto whole = parse_whole(word);
    if (whole && *whole >= 1 && *whole <= kMaxPictureSide) return static_cast<int>(*whole);
    throw InputError(place, std::format("a picture's side is a whole number from 1 to {}, not {}",
                                        kMaxPictureSide, in_quotes(word)));
  };
  std::vector<double> p;
  for (const std::string_view word : std::span(words).subspan(4)) p.push_back(number_of(word, place));
  if (model->focals == 1) p.insert(p.begin(), double{p[0]});
  SiteCamera camera{.name = std::format("cam{}", words[0]), .place = place};
  camera.set_intrinsics({{side(words[2]), side(words[3])}, {p[0], p[1]}, {p[2] - 0.5, p[3] - 0.5}});
  set_terms(model->name, {p.begin() + 4, p.end()}, camera, findings);
  return camera;
}

struct Image {
  Place place;
  Pose pose;
  std::string lens;
  fs::path name;
};

std::vector<Image> read_images(const TextFile& file, Findings& findings) {
  std::vector<Image> images;
  int points_line = 0;
  for_lines(file.text, [&](std::string_view line, int number) {
    // Some writers leave out the line of points, which ends in a number where a name seldom does.
    if (number == points_line && parse_real(line.substr(line.find_last_of(" \t,") + 1))) return true;
    points_line = number + 1;
    const Place place{file.origin, number};
    const Words words = words_of(line);
    if (images.size() == kMostEntries)
      throw InputError(place, std::format("more than {} images", kMostEntries));
    if (words.size() < 10)
      throw InputError(place, "expected IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID and NAME");
    const auto at = [&](int index) { return number_of(words[index], place); };
    const Vec3 axis{at(2), at(3), at(4)};
    if (std::abs(std::hypot(at(1), norm(axis)) - 1) > 0.01)
      throw InputError(place, "the quaternion's length is not 1");
    constexpr std::size_t kLongestPath = 4096;
    std::string name(line.substr(words[9].data() - line.data()));
    name.erase(name.find_last_not_of(",;") + 1);
    if (name.size() > kLongestPath) throw InputError(place, "the image's name is too long for a path");
    std::ranges::replace(name, '\\', '/');
    const Pose pose =
        pose_of(rotation_of_quaternion(at(1), axis), {at(5), at(6), at(7)}, findings.unknown_unit_m(place));
    images.push_back({place, pose, std::string(words[8]), name});
    return true;
  });
  const auto key = [](const Image& image) {
    return std::tuple(image.name.parent_path(), image.name.native().size(), image.name);
  };
  std::ranges::stable_sort(images, {}, key);
  return images;
}

using Series = std::vector<std::vector<Image>>;

// By folder and lens.
Series series_of(const std::vector<Image>& images) {
  std::map<std::pair<fs::path, std::string>, std::vector<Image>> groups;
  for (const Image& image : images) groups[{image.name.parent_path(), image.lens}].push_back(image);
  Series series;
  for (auto& [key, group] : groups) series.push_back(std::move(group));
  return series;
}

// The names' numbers keep the cameras in step where COLMAP has left an image out. Large ones are no counts.
std::vector<std::int64_t> frame_numbers(const Series& series) {
  constexpr std::int64_t kMostFrames = 10'000'000;
  std::set<std::int64_t> numbers;
  for (const std::vector<Image>& images : series) {
    std::int64_t before = -1;
    for (const Image& image : images) {
      const std::int64_t number = last_number(image.name).value_or(-1);
      if (number <= std::exchange(before, number)) return {};
      numbers.insert(number);
    }
  }
  std::vector<std::int64_t> sorted(numbers.begin(), numbers.end());
  if (sorted.back() < kMostFrames) sorted.resize(1);
  return sorted;
}

void add_frames(const std::vector<Image>& images, std::span<const std::int64_t> numbers, double fps,
                SiteCamera& camera) {
  const fs::path folder = images.front().name.parent_path();
  if (!folder.empty()) camera.name = folder.filename();
  camera.fps = fps;
  for (const Image& image : images) {
    std::int64_t frame = std::ssize(camera.poses);
    if (!numbers.empty()) {
      const std::int64_t number = *last_number(image.name);
      frame = numbers.size() == 1 ? number - numbers.front()
                                  : std::ranges::lower_bound(numbers, number) - numbers.begin();
    }
    const double time_s = static_cast<double>(frame) / fps;
    camera.poses.push_back({time_s, image.pose});
    camera.images.push_back({time_s, image.name.filename()});
  }
}

}  // namespace

std::optional<ColmapPart> colmap_part(std::string_view text) {
  for (const std::string_view title : {"# 3D point list", "# Rig calib list", "# Frame list"}) {
    if (text.starts_with(title)) return ColmapPart::kOther;
  }
  if (text.starts_with("# Image list")) return ColmapPart::kImages;
  std::optional<ColmapPart> part;
  for_lines(text, [&](std::string_view line, int /*number*/) {
    const Words words = words_of(line);
    const auto is_number = [](std::string_view word) { return parse_real(word).has_value(); };
    if (words.size() < 5 || !parse_whole(words[0])) return false;
    if (!is_number(words[1]) && parse_whole(words[2]) && parse_whole(words[3])) part = ColmapPart::kCameras;
    if (words.size() >= 10 && std::all_of(words.begin(), words.begin() + 9, is_number) &&
        !is_number(words.back()))
      part = ColmapPart::kImages;
    return false;
  });
  return part;
}

void read_colmap(const TextFile& cameras, const std::optional<TextFile>& images, Findings& findings) {
  findings.name_format("COLMAP");
  std::map<std::string, SiteCamera> lenses;
  for_lines(cameras.text, [&](std::string_view line, int number) {
    const Words words = words_of(line);
    if (lenses.size() == kMostEntries)
      throw InputError({cameras.origin, number}, std::format("more than {} cameras", kMostEntries));
    const SiteCamera lens = read_lens(words, {cameras.origin, number}, findings);
    if (!lenses.emplace(words[0], lens).second)
      throw InputError(lens.place, "an earlier camera has this CAMERA_ID");
    if (!images) findings.add(lens);
    return true;
  });
  if (!images) return;
  const std::vector<Image> all = read_images(*images, findings);
  if (all.empty())
    throw InputError({images->origin}, "it lists no image; import cameras.txt alone for the lenses");
  Series series = series_of(all);
  std::set<fs::path> folders;
  for (const Image& image : all) folders.insert(image.name.parent_path());
  const bool folder_for_each =
      folders.size() > 1 && folders.size() == series.size() && series.size() < all.size();
  const bool frames = findings.options().images_are_frames.value_or(folder_for_each);
  if (!frames && all.size() > kMaxCameras) {
    throw InputError({images->origin},
                     std::format("it lists {} images, and a site holds {} cameras at most; if they are "
                                 "frames of cameras that move, give --images frames",
                                 all.size(), kMaxCameras));
  }
  findings.note(
      {images->origin},
      frames ? std::format(
                   "its images are taken as frames of moving cameras (--images), at {:g} a second (--fps)",
                   findings.options().fps)
             : "each image is taken as a camera that stands still (--images)");
  findings.note({images->origin}, "COLMAP's scale and axes are arbitrary, unless the model was aligned");
  const std::vector<std::int64_t> numbers = frame_numbers(series);
  if (!frames) {
    series.clear();
    for (const Image& image : all) series.push_back({image});
  }
  for (const std::vector<Image>& own : series) {
    const Image& first = own.front();
    if (!lenses.contains(first.lens))
      throw InputError(first.place,
                       std::format("{} has no camera {}", cameras.origin, in_quotes(first.lens)));
    SiteCamera camera = lenses.at(first.lens);
    set_pose(camera, first.pose);
    if (frames) {
      add_frames(own, numbers, findings.options().fps, camera);
    } else {
      camera.name = folders.size() == all.size() && all.size() > 1 ? first.name.parent_path().filename()
                                                                   : fs::path(first.name).replace_extension();
    }
    findings.add(std::move(camera));
  }
}

}  // namespace voxwatch::importing
