#include "core/importing/camera_values.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/files/words.h"
#include "core/files/yaml_tree.h"
#include "core/geometry/rotation.h"
#include "core/site/calibration_keys.h"
#include "core/site/site_values.h"

namespace voxwatch::importing {

std::vector<std::string_view> words_of(std::string_view text) {
  constexpr std::string_view kGaps = " \t\n,;";
  std::vector<std::string_view> words;
  for (std::size_t at = text.find_first_not_of(kGaps);
       at != std::string_view::npos && words.size() <= kMaxYamlValues;) {
    const std::size_t end = text.find_first_of(kGaps, at);
    words.push_back(text.substr(at, end - at));
    at = text.find_first_not_of(kGaps, end);
  }
  return words;
}

// NOLINTNEXTLINE(misc-no-recursion): the parsers limit the depth
std::vector<double> numbers_of(const YamlNode& node) {
  if (node.is_map()) return numbers_of(node.at("data"));
  std::vector<double> numbers;
  if (node.is_list() || node.is_empty()) {
    for (const YamlNode& item : node.items()) {
      if (item.is_empty()) item.fail_expecting("a number");
      std::ranges::copy(numbers_of(item), std::back_inserter(numbers));
    }
    return numbers;
  }
  const std::string text = node.text();
  for (const std::string_view word : words_of(text)) {
    const auto number = parse_real(word);
    if (!number) node.fail("expected a number, found " + in_quotes(word));
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<double> numbers_of(const YamlNode& node, std::size_t count) {
  std::vector<double> numbers = numbers_of(node);
  if (numbers.size() != count) node.fail(std::format("expected {} numbers, found {}", count, numbers.size()));
  return numbers;
}

std::optional<YamlNode> find_any(const YamlNode& map, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (auto found = map.find(key)) return found;
  }
  return std::nullopt;
}

void refuse_slips(const YamlNode& map, const std::vector<std::string>& optional_keys) {
  std::vector<std::string> absent = optional_keys;
  const std::vector<YamlNode> entries = map.entries();
  for (const YamlNode& entry : entries) std::erase(absent, entry.key());
  for (const YamlNode& entry : entries) {
    if (nearest_word(entry.key(), absent).empty()) continue;
    throw InputError(entry.key_place(),
                     "unknown key " + in_quotes(entry.key()) + "; " + suggestion(entry.key(), absent));
  }
}

PictureSize size_of(const YamlNode& node) {
  const std::vector<double> sides = node.is_map() && node.find("width")
                                        ? std::vector{node.at("width").real(), node.at("height").real()}
                                        : numbers_of(node, 2);
  for (const double side : sides) {
    if (side >= 1 && side <= kMaxPictureSide && side == std::floor(side)) continue;
    node.fail(std::format("a picture's side is a whole number from 1 to {}, not {}", kMaxPictureSide, side));
  }
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

Vec3 vector_of(const YamlNode& node) {
  const std::vector<double> numbers = numbers_of(node, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

Mat3 matrix_of(const std::vector<double>& numbers, std::size_t columns) {
  Mat3 matrix;
  for (std::size_t row = 0; row < 3; ++row)
    matrix.rows[row] = {numbers[row * columns], numbers[row * columns + 1], numbers[row * columns + 2]};
  return matrix;
}

Mat3 rotation_of(const YamlNode& node) {
  const std::vector<double> numbers = numbers_of(node);
  if (numbers.size() == 3) return rotation_about(vector_of(node));
  if (numbers.size() == 9) return exact_rotation(matrix_of(numbers), node);
  node.fail(std::format("expected a Rodrigues vector or a 3 x 3 matrix, found {} numbers", numbers.size()));
}

void read_camera_matrix(const YamlNode& node, SiteCamera& camera) {
  const auto [top, middle, bottom] = matrix_of(numbers_of(node, 9)).rows;
  if (top.x == 0) node.fail("the focal length is 0: this camera was never calibrated");
  if (middle.x != 0 || norm(bottom - Vec3{0, 0, 1}) > 1e-9 || top.x < 1 || middle.y < 1)
    node.fail("expected a camera matrix, [[fx, skew, cx], [0, fy, cy], [0, 0, 1]] with fx and fy in pixels");
  camera.focal_px = Vec2{top.x, middle.y};
  camera.centre_px = Vec2{top.z, middle.z};
  camera.lens_extras.skew_px = top.y;
}

void read_distortion(const YamlNode& node, bool fisheye, SiteCamera& camera) {
  const std::vector<double> terms = numbers_of(node);
  const auto any_from = [&](std::size_t first) {
    return first < terms.size() && std::ranges::any_of(std::span(terms).subspan(first), std::identity{});
  };
  if (fisheye && any_from(4)) node.fail(std::format("a fisheye has 4 coefficients, not {}", terms.size()));
  if (any_from(0) && std::ranges::count(std::array<std::size_t, 5>{4, 5, 8, 12, 14}, terms.size()) == 0)
    node.fail(std::format("expected 4, 5, 8, 12 or 14 coefficients, found {}", terms.size()));
  if (any_from(12))
    node.fail("a tilted sensor (tau x and y) cannot be modelled; calibrate again without CALIB_TILTED_MODEL");
  if (any_from(8))
    node.fail("a thin prism (s1 to s4) cannot be modelled; calibrate again without CALIB_THIN_PRISM_MODEL");
  const LensModel pinhole = any_from(5) ? LensModel::kRational : LensModel::kRadialTangential;
  set_distortion(camera, fisheye ? LensModel::kFisheye : pinhole, terms);
}

Pose pose_of(const Mat3& rotation, Vec3 translation, double unit_m) {
  return {Vec3{} - rotation.transposed() * translation * unit_m, rotation};
}

void set_pose(SiteCamera& camera, const Pose& pose) {
  camera.position = pose.position;
  camera.camera_from_world = pose.camera_from_world;
}

}  // namespace voxwatch::importing
