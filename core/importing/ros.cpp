// ROS's camera_info: a calibration file, or a CameraInfo message as `echo` prints it. It describes the raw
// picture. A stereo pair's R and P also place each camera in the first one's rectified frame, in metres.
#include <algorithm>
#include <format>

#include "core/files/words.h"
#include "core/importing/camera_values.h"
#include "core/importing/readers.h"

namespace voxwatch::importing {
namespace {

std::string name_of(const YamlNode& root) {
  if (const auto name = root.find("camera_name")) return name->text();
  return std::filesystem::path(root.place().origin).stem();
}

void require_whole_sensor(const YamlNode& root, PictureSize size) {
  for (const std::string_view key : {"binning_x", "binning_y"}) {
    if (const auto binning = root.find(key); binning && binning->real() > 1)
      binning->fail(
          "the pictures are binned, and the calibration is not; import the camera_info of unbinned pictures");
  }
  const auto roi = root.find("roi");
  if (!roi) return;
  const PictureSize part{roi->at("width").whole(0, kMaxPictureSide),
                         roi->at("height").whole(0, kMaxPictureSide)};
  if (part != PictureSize{} && part != size)
    roi->fail(
        "the pictures are a region of interest, and the calibration is not; import the camera_info of whole "
        "pictures");
}

SiteCamera read_camera(const YamlNode& root, Findings& findings) {
  SiteCamera camera{.name = name_of(root), .place = {root.place().origin}};
  refuse_slips(root, {"distortion_model"});
  const bool is_message = !root.find("camera_matrix");
  read_camera_matrix(root.at(is_message ? "k" : "camera_matrix"), camera);
  camera.size = PictureSize{root.at(is_message ? "width" : "image_width").whole(1, kMaxPictureSide),
                            root.at(is_message ? "height" : "image_height").whole(1, kMaxPictureSide)};
  require_whole_sensor(root, *camera.size);
  const auto model = root.find("distortion_model");
  const std::string word = model ? lower_case(model->text()) : "";
  const bool fisheye = word == "equidistant" || word == "fisheye";
  if (!fisheye && !word.empty() && word != "plumb_bob" && word != "rational_polynomial") {
    model->fail(std::format(
        "the lens model {} cannot be modelled; plumb_bob, rational_polynomial and equidistant can",
        in_quotes(word)));
  }
  read_distortion(root.at(is_message ? "d" : "distortion_coefficients"), fisheye, camera);
  if (camera.distortion != decltype(camera.distortion){})
    findings.note({}, "ROS's lenses are those of the raw pictures (image_raw), not of rectified ones");
  return camera;
}

// P's last column is -f times the camera's place in the pair.
Vec3 rectified_position(const YamlNode& root) {
  const auto node = find_any(root, {"projection_matrix", "p"});
  if (!node) return {};
  const std::vector<double> p = numbers_of(*node, 12);
  return p[0] > 0 && p[5] > 0 ? Vec3{} - Vec3{p[3] / p[0], p[7] / p[5], 0} : Vec3{};
}

}  // namespace

bool is_ros(const YamlNode& root) {
  if (root.find("camera_matrix") && root.find("image_width") && root.find("distortion_coefficients"))
    return root.find("camera_name") || (root.find("distortion_model") && root.find("projection_matrix"));
  return root.find("distortion_model") && root.find("k") && root.find("p") && root.find("width");
}

void read_ros(std::span<const YamlNode> roots, Findings& findings) {
  findings.name_format("ROS camera_info");
  const auto seconds =
      std::ranges::count_if(roots, [](const YamlNode& r) { return rectified_position(r) != Vec3{}; });
  const bool one_pair = seconds == 1 && roots.size() == 2;
  if (one_pair)
    findings.note({}, "the world is the rectified frame of the pair's first camera, whose z looks ahead");
  for (const YamlNode& root : roots) {
    SiteCamera camera = read_camera(root, findings);
    if (one_pair) {
      const auto turn = find_any(root, {"rectification_matrix", "r"});
      set_pose(camera, {rectified_position(root) * findings.known_unit_m(),
                        turn ? rotation_of(*turn).transposed() : Mat3::identity()});
    } else if (rectified_position(root) != Vec3{}) {
      findings.note(camera.place,
                    "its place in a stereo pair is passed over; for that, import the pair's two files alone");
    }
    findings.add(std::move(camera));
  }
}

}  // namespace voxwatch::importing
