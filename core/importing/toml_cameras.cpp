// Anipose's calibration.toml, and Pose2Sim's and Caliscope's kin of it. All hold OpenCV's matrices and poses.
#include <algorithm>
#include <format>

#include "core/files/words.h"
#include "core/importing/camera_values.h"
#include "core/importing/readers.h"

namespace voxwatch::importing {
namespace {

bool is_camera(const YamlNode& node) {
  return node.is_map() && find_any(node, {"matrix", "distortions", "size", "port"}).has_value() &&
         (node.find("matrix") || node.key().starts_with("cam") || node.path().starts_with("cameras."));
}

bool is_set(const YamlNode& node, std::string_view key) {
  const auto value = node.find(key);
  return value && value->boolean();
}

// Anipose keeps the unit of the user's board. The other two work in metres.
std::string_view tool_of(const YamlNode& camera) {
  if (find_any(camera, {"port", "cam_id", "rotation_count"})) return "Caliscope";
  const auto size = camera.find("size");
  const bool real_size = size && size->is_list() && !size->items().empty() &&
                         size->items().front().text().find('.') != std::string::npos;
  return real_size && camera.find("fisheye") ? "Pose2Sim" : "Anipose";
}

std::string name_of(const YamlNode& camera) {
  if (const auto name = camera.find("name")) return name->text();
  return camera.path().starts_with("cameras.") ? "cam_" + camera.key() : camera.key();
}

void read_camera(const YamlNode& node, Findings& findings) {
  refuse_slips(node, {"fisheye"});
  const std::string_view tool = tool_of(node);
  findings.name_format(std::string(tool));
  SiteCamera camera{.name = name_of(node), .place = node.key_place()};
  if (is_set(node, "ignore")) {
    findings.note(camera.place,
                  std::format("camera {} is left out, since it is marked 'ignore'", in_quotes(camera.name)));
    return;
  }
  if (const auto size = node.find("size"); size && !numbers_of(*size).empty()) camera.size = size_of(*size);
  if (tool != "Caliscope" || node.find("matrix")) {
    read_camera_matrix(node.at("matrix"), camera);
    read_distortion(node.at("distortions"), is_set(node, "fisheye"), camera);
  }
  if (find_any(node, {"rotation", "translation"})) {
    const double unit_m = tool == "Anipose" ? findings.unknown_unit_m(camera.place) : findings.known_unit_m();
    set_pose(camera, pose_of(rotation_of(node.at("rotation")), vector_of(node.at("translation")), unit_m));
  }
  if (const auto offset = node.find("offset");
      offset && std::ranges::any_of(numbers_of(*offset), std::identity{}))
    offset->fail(
        "the pictures are cropped by this offset, and the calibration is not; subtract it from the centre, "
        "and remove it");
  findings.add_named(std::move(camera));
}

}  // namespace

void read_toml_cameras(const YamlNode& root, Findings& findings) {
  const auto nested = root.find("cameras");
  std::vector<YamlNode> cameras = (nested && nested->is_map() ? *nested : root).entries();
  std::erase_if(cameras, [](const YamlNode& node) { return !is_camera(node); });
  if (cameras.empty()) {
    throw InputError({root.place().origin},
                     "this TOML holds no camera of Anipose, Pose2Sim or Caliscope: "
                     "no table has a 'matrix'");
  }
  for (const YamlNode& camera : cameras) read_camera(camera, findings);
}

}  // namespace voxwatch::importing
