// The XML of Braid and Flydra. A matrix gives an undistorted pixel. That is taken to a plane by a second set
// of focal lengths and a centre, distorted there, and taken back to pixels.
#include <format>

#include "core/geometry/camera_axes.h"
#include "core/importing/camera_values.h"
#include "core/importing/projection_matrix.h"
#include "core/importing/readers.h"

namespace voxwatch::importing {
namespace {

double real_or(const YamlNode& node, std::string_view key, double usual) {
  const auto value = node.find(key);
  return value && value->text() != "None" ? value->real() : usual;
}

// The camera has the matrix's own lens and pose.
void add_distortion(const YamlNode& node, bool y_up, SiteCamera& camera) {
  const auto term = [&](std::string_view key) { return real_or(node, key, 0); };
  const std::array distortion{term("k1"), term("k2"), term("p1") * (y_up ? -1 : 1), term("p2"), term("k3")};
  const auto matrix = [&](const std::string& tail) {
    const auto part = [&](const std::string& key) { return real_or(node, key + tail, node.at(key).real()); };
    const double skew = term("alpha_c") * part("fc1");
    return Mat3{{{{part("fc1"), y_up ? -skew : skew, part("cc1")},
                  {0, part("fc2"), y_up ? camera.size->height - 1 - part("cc2") : part("cc2")},
                  {0, 0, 1}}}};
  };
  const Mat3 to_pixels = matrix("");
  const Mat3 to_undistorted = matrix("p");
  if (distortion == decltype(distortion){} && to_pixels == to_undistorted) return;
  if (!(to_undistorted.rows[0].x >= 1 && to_undistorted.rows[1].y >= 1))
    node.fail("the focal lengths must be in pixels");

  const Mat3 own{{{{camera.focal_px->x, camera.lens_extras.skew_px, camera.centre_px->x},
                   {0, camera.focal_px->y, camera.centre_px->y},
                   {0, 0, 1}}}};
  camera.camera_from_world = inverse(to_undistorted) * own * *camera.camera_from_world;
  camera.set_intrinsics({*camera.size,
                         {to_pixels.rows[0].x, to_pixels.rows[1].y},
                         {to_pixels.rows[0].z, to_pixels.rows[1].z},
                         distortion,
                         {.skew_px = to_pixels.rows[0].y}});
}

}  // namespace

void read_braid(const YamlNode& root, Findings& findings) {
  findings.name_format("Braid");
  if (const auto water = root.find("water"); water && water->text() != "None" && water->real() != 1) {
    water->fail(std::format(
        "refraction at a water surface (of index {}) cannot be modelled. Without this element the "
        "cameras import, but are right only above the water",
        water->real()));
  }
  std::vector<YamlNode> nodes = root.find("calibration_matrix") ? std::vector{root} : root.entries();
  std::erase_if(nodes, [](const YamlNode& node) {
    return !node.key().empty() && node.key() != "single_camera_calibration";
  });
  if (nodes.empty()) root.fail("there is no <single_camera_calibration>");

  const bool y_up = findings.options().y_up.value_or(false);
  std::vector<ProjectionMatrix> matrices;
  std::vector<PictureSize> sizes;
  for (const YamlNode& node : nodes) {
    if (sizes.size() == kMaxCameras) node.fail(std::format("a site holds {} cameras at most", kMaxCameras));
    sizes.push_back(size_of(node.at("resolution")));
    const YamlNode numbers = node.at("calibration_matrix");
    matrices.push_back(projection_matrix_of(numbers_of(numbers, 12), numbers.place()));
    if (y_up) matrices.back() = flipped(matrices.back(), sizes.back().height);
  }
  if (face_forward(matrices, sizes)) {
    findings.note(
        {root.place().origin},
        std::format("its world is left-handed or its pictures are flipped, so the cameras are marked as "
                    "mirrored. If its rows count {} in your footage, give --y-axis {}",
                    y_up ? "down" : "up", y_up ? "down" : "up"));
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const YamlNode& node = nodes[i];
    SiteCamera camera{.name = node.at("cam_id").text(), .place = node.place(), .size = sizes[i]};
    // Old files of Flydra's, which are not in metres, have another scale.
    const bool metres = real_or(node, "scale_factor", 1) == 1;
    set_projection(camera, matrices[i],
                   metres ? findings.known_unit_m() : findings.unknown_unit_m(camera.place));
    if (const auto lens = node.find("non_linear_parameters")) add_distortion(*lens, y_up, camera);
    findings.add_named(std::move(camera));
  }
}

}  // namespace voxwatch::importing
