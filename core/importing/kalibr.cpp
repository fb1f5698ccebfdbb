// Kalibr's camchain, also as OpenVINS extends it. T_a_b takes points from b's frame to a's, in metres.
#include <algorithm>
#include <format>

#include "core/files/words.h"
#include "core/importing/camera_values.h"
#include "core/importing/readers.h"
#include "core/importing/wide_lenses.h"
#include "core/site/site_values.h"

namespace voxwatch::importing {
namespace {

bool is_camera(const YamlNode& node) {
  return node.is_map() && node.find("intrinsics") && find_any(node, {"camera_model", "distortion_coeffs"});
}

// Of frame a, in frame b.
Pose read_transform(const YamlNode& node, double unit_m) {
  const std::vector<double> numbers = numbers_of(node, 16);
  if (numbers[12] != 0 || numbers[13] != 0 || numbers[14] != 0)
    node.fail("the last row must be [0, 0, 0, 1]");
  return pose_of(exact_rotation(matrix_of(numbers, 4), node), {numbers[3], numbers[7], numbers[11]}, unit_m);
}

std::optional<Pose> pose_by_imu(const YamlNode& node, double unit_m) {
  if (const auto forward = node.find("t_cam_imu")) return read_transform(*forward, unit_m);
  const auto backward = node.find("t_imu_cam");
  if (!backward) return std::nullopt;
  const Pose imu = read_transform(*backward, unit_m);
  return Pose{imu.camera_from_world * imu.position * -1, imu.camera_from_world.transposed()};
}

void read_lens(const YamlNode& node, SiteCamera& camera, Findings& findings) {
  const auto word = [&](std::string_view key, const char* usual) {
    const auto value = node.find(key);
    return value ? lower_case(value->text()) : usual;
  };
  const std::string model = word("camera_model", "pinhole");
  const std::string distortion = word("distortion_model", "");
  const std::size_t own = model == "pinhole" ? 0 : model == "omni" ? 1 : 2;
  if (own == 2 && model != "ds" && model != "eucm")
    node.at("camera_model").fail(std::format("the camera model {} cannot be modelled", in_quotes(model)));
  const std::vector<double> p = numbers_of(node.at("intrinsics"), own + 4);
  camera.focal_px = Vec2{p[own], p[own + 1]};
  camera.centre_px = Vec2{p[own + 2], p[own + 3]};
  const auto terms = [&](std::size_t count) { return numbers_of(node.at("distortion_coeffs"), count); };
  const bool radtan =
      distortion == "radtan" || distortion == "radial-tangential" || distortion == "plumb_bob";
  const bool fisheye = distortion == "equidistant" || distortion == "equi";

  if (model == "pinhole" && distortion == "none") return;
  if (model == "pinhole" && (radtan || fisheye))
    return read_distortion(node.at("distortion_coeffs"), fisheye, camera);
  LensCurve curve;
  if (model == "pinhole" && distortion == "fov") curve = field_of_view_curve(terms(1)[0]);
  if (model == "ds" && distortion == "none") curve = double_sphere_curve(p[0], p[1]);
  if (model == "eucm" && distortion == "none") curve = extended_unified_curve(p[0], p[1]);
  if (model == "omni" && distortion == "none") curve = unified_curve(p[0], 0, 0);
  if (model == "omni" && radtan) {
    const std::vector<double> k = terms(4);
    if (k[2] == 0 && k[3] == 0) curve = unified_curve(p[0], k[0], k[1]);
  }
  const std::string name = model + "-" + node.at("distortion_model").text();
  if (!curve) {
    node.fail(
        std::format("the lens model {} cannot be modelled; calibrate again as pinhole-equi or pinhole-radtan",
                    in_quotes(name)));
  }
  fit_fisheye(curve, name, camera, findings);
}

}  // namespace

bool is_kalibr(const YamlNode& root) {
  return std::ranges::any_of(root.entries(), is_camera);
}

void read_kalibr(const YamlNode& root, Findings& findings) {
  findings.name_format("Kalibr");
  std::vector<YamlNode> chain;
  for (const YamlNode& node : root.entries()) {
    if (node.is_map() && (is_camera(node) || node.key().starts_with("cam"))) chain.push_back(node);
  }
  // The chain runs by number, and Kalibr writes cam10 before cam2.
  std::ranges::stable_sort(chain, {},
                           [](const YamlNode& node) { return std::pair(node.key().size(), node.key()); });
  const double unit_m = findings.known_unit_m();
  const bool has_imu = pose_by_imu(chain.front(), unit_m).has_value();
  std::optional<Pose> pose;
  for (const YamlNode& node : chain) {
    SiteCamera camera{.name = node.key(), .place = node.key_place(), .size = size_of(node.at("resolution"))};
    refuse_slips(node, {"camera_model", "t_cn_cnm1", "timeshift_cam_imu", "line_delay"});
    read_lens(node, camera, findings);
    const auto link = node.find("t_cn_cnm1");
    if (const auto own = has_imu ? pose_by_imu(node, unit_m) : std::nullopt) {
      pose = own;
    } else if (link && pose) {
      const Pose step = read_transform(*link, unit_m);
      pose = Pose{pose->position + pose->camera_from_world.transposed() * step.position,
                  step.camera_from_world * pose->camera_from_world};
    } else {
      const bool starts_chain = &node == chain.data() && chain.size() > 1 && chain[1].find("t_cn_cnm1");
      pose = starts_chain ? std::optional(Pose{}) : std::nullopt;
    }
    if (pose) set_pose(camera, *pose);
    if (const auto shift = node.find("timeshift_cam_imu")) camera.clock.offset_s = shift->real();
    if (const auto delay = node.find("line_delay"))
      camera.clock.readout_s = delay->real() * camera.size->height;
    if (camera.position) {
      findings.note({root.place().origin},
                    std::format("the world is the frame of {}, whose z need not point up",
                                has_imu ? "the IMU" : chain.front().key()));
    }
    findings.add(std::move(camera));
  }
}

}  // namespace voxwatch::importing
