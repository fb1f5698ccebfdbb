#include "core/site/calibration_keys.h"

#include <format>

#include "core/geometry/camera_axes.h"
#include "core/site/site_values.h"

namespace voxwatch {
namespace {

void read_distortion(const YamlNode& node, SiteCamera& camera) {
  constexpr double kLargestTerm = 1e12;  // a long lens can have a k3 of millions
  const auto lens = node.find("lens");
  auto model = lens ? static_cast<LensModel>(lens->choice(kLensWords)) : LensModel::kRadialTangential;
  std::vector<double> terms;
  if (const auto list = node.find("distortion")) {
    const std::size_t count = list->is_list() ? list->items().size() : 0;
    // The count of terms varies, so [-0,1, 0, 0, 0] would pass for five.
    if (count > 0) refuse_decimal_commas(list->items());
    if (!lens && count == 8) model = LensModel::kRational;
    if (model == LensModel::kFisheye && count != 4) list->fail_expecting("a fisheye's [k1, k2, k3, k4]");
    if (model == LensModel::kRational && count != 8)
      list->fail_expecting("a rational lens's [k1, k2, p1, p2, k3, k4, k5, k6]");
    if (model == LensModel::kRadialTangential && count != 4 && count != 5)
      list->fail_expecting("[k1, k2, p1, p2] or [k1, k2, p1, p2, k3], or eight terms for a rational lens");
    for (const YamlNode& item : list->items()) terms.push_back(item.real(-kLargestTerm, kLargestTerm));
  }
  set_distortion(camera, model, std::move(terms));
}

Mat3 read_affine(const YamlNode& node) {
  constexpr double kMostStretch = 100;
  const std::vector<YamlNode> rows = node.items(2);
  const auto [a, b, c] = rows[0].reals<3>(-kMostStretch, kMostStretch);
  const auto [zero, d, e] = rows[1].reals<3>(-kMostStretch, kMostStretch);
  if (zero != 0 || std::min(a, d) < 1 / kMostStretch)
    node.fail("expected [[a, b, c], [0, d, e]], with a and d at least 0.01");
  return {{{{a, b, c}, {0, d, e}, {0, 0, 1}}}};
}

template <class Timed>
double read_later_time(const YamlNode& item, const std::vector<Timed>& earlier) {
  const YamlNode node = item.at("time");
  const double time_s = node.real(-kMaxTimeS, kMaxTimeS);
  if (!earlier.empty() && time_s <= earlier.back().source_time_s)
    node.fail_expecting(std::format("a time after the one before, {}", earlier.back().source_time_s));
  return time_s;
}

void read_poses(const YamlNode& node, SiteCamera& camera) {
  const auto mirrored = node.find("mirrored");
  const auto affine = node.find("affine");
  const CameraAxes own{.mirrored = mirrored && mirrored->boolean(),
                       .affine = affine ? read_affine(*affine) : Mat3::identity()};
  const auto read_axes = [&](const YamlNode& rotation) {
    return joined({read_rotation(rotation), own.mirrored, own.affine});
  };
  if (const auto value = node.find("position")) camera.position = read_point(*value);
  if (const auto value = node.find("rotation")) camera.camera_from_world = read_axes(*value);
  if (const auto poses = node.find("poses")) {
    if (affine) affine->fail("this is only for a camera that stands still, and this one has poses");
    for (const YamlNode& item : poses->items()) {
      item.allow_keys({"time", "position", "rotation", "focal"});
      const double time_s = read_later_time(item, camera.poses);
      const Pose pose{read_point(item.at("position")), read_axes(item.at("rotation"))};
      camera.poses.push_back({time_s, pose});
      if (const auto focal = item.find("focal")) camera.poses.back().focal_px = read_pixels(*focal, 1);
    }
  }
  if (camera.moves()) {
    camera.position = camera.poses.front().pose.position;
    camera.camera_from_world = camera.poses.front().pose.camera_from_world;
  }
  if (camera.camera_from_world) return;
  if (own.mirrored) mirrored->fail("this needs the camera's rotation");
  if (affine) affine->fail("this needs the camera's rotation");
}

}  // namespace

void read_calibration(const YamlNode& node, SiteCamera& camera) {
  if (const auto value = node.find("size")) {
    const std::vector<YamlNode> sides = value->items(2);
    camera.size = PictureSize{sides[0].whole(1, kMaxPictureSide), sides[1].whole(1, kMaxPictureSide)};
  }
  if (const auto value = node.find("focal")) camera.focal_px = read_pixels(*value, 1);
  if (const auto value = node.find("centre")) camera.centre_px = read_pixels(*value);
  if (const auto value = node.find("skew")) camera.lens_extras.skew_px = value->real(-1e7, 1e7);
  read_distortion(node, camera);
  read_poses(node, camera);
  if (const auto images = node.find("images")) {
    for (const YamlNode& item : images->items()) {
      item.allow_keys({"time", "file"});
      const double time_s = read_later_time(item, camera.images);
      camera.images.push_back({time_s, item.at("file").text()});
      std::ranges::replace(camera.images.back().file, '\\', '/');
    }
  }
}

std::vector<double> distortion_terms(const SiteCamera& camera) {
  const auto [k1, k2, p1, p2, k3] = camera.distortion;
  const LensExtras& extras = camera.lens_extras;
  if (extras.model == LensModel::kFisheye) return {k1, k2, k3, extras.k4};
  if (extras.model == LensModel::kRational) return {k1, k2, p1, p2, k3, extras.k4, extras.k5, extras.k6};
  return {k1, k2, p1, p2, k3};
}

void set_distortion(SiteCamera& camera, LensModel model, std::vector<double> terms) {
  terms.resize(8);
  if (model == LensModel::kFisheye) terms = {terms[0], terms[1], 0, 0, terms[2], terms[3], 0, 0};
  camera.distortion = {terms[0], terms[1], terms[2], terms[3], terms[4]};
  camera.lens_extras = {model, terms[5], terms[6], terms[7], camera.lens_extras.skew_px};
}

}  // namespace voxwatch
