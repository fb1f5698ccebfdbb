#include <format>
#include <span>

#include "core/files/output_file.h"
#include "core/files/scalars.h"
#include "core/files/words.h"
#include "core/geometry/camera_axes.h"
#include "core/settings/settings_text.h"
#include "core/site/calibration_keys.h"
#include "core/site/nodes.h"
#include "core/site/site_file.h"
#include "core/site/site_values.h"
#include "core/site/source_address.h"
#include "core/site/zone_check.h"

namespace voxwatch {
namespace {

// Quoted unless every YAML reader would take it for the same plain word.
std::string yaml(const std::string& text) {
  const std::string lower = lower_case(text);
  const bool plain =
      !lower.empty() && lower[0] >= 'a' && lower[0] <= 'z' && lower != "null" &&
      lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_-./") == std::string::npos &&
      !parse_boolean(lower);
  if (plain) return text;
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    const auto code = static_cast<unsigned char>(letter);
    quoted += code < ' ' ? std::format("\\x{:02x}", code) : std::string(1, letter);
  }
  return quoted + '"';
}

std::string yaml(std::span<const double> numbers) {
  std::string list;
  for (const double number : numbers) list += (list.empty() ? "" : ", ") + number_text(number);
  return "[" + list + "]";
}

std::string yaml(Vec2 v) {
  return yaml(std::array{v.x, v.y});
}

std::string yaml(Vec3 v) {
  return yaml(std::array{v.x, v.y, v.z});
}

std::string yaml(const Polygon& outline) {
  std::string list;
  for (const Vec2 corner : outline) list += (list.empty() ? "" : ", ") + yaml(corner);
  return "[" + list + "]";
}

std::string yaml(const CameraClock& clock) {
  return std::format("{{offset: {}, rate: {}, readout: {}}}", number_text(clock.offset_s),
                     number_text(clock.rate), number_text(clock.readout_s));
}

std::string yaml(const TimedPose& timed) {
  const auto [right, down, ahead] = split_axes(timed.pose.camera_from_world).rotation.rows;
  return std::format("{{time: {}, position: {}, rotation: [{}, {}, {}]{}}}", number_text(timed.source_time_s),
                     yaml(timed.pose.position), yaml(right), yaml(down), yaml(ahead),
                     timed.focal_px ? ", focal: " + yaml(*timed.focal_px) : "");
}

std::string yaml(const TimedImage& image) {
  return std::format("{{time: {}, file: {}}}", number_text(image.source_time_s), yaml(image.file));
}

std::string camera_lines(const SiteCamera& camera, const std::filesystem::path& file) {
  std::string lines = "  - name: " + yaml(camera.name) + "\n";
  const auto add = [&](std::string_view key, const std::string& value) {
    lines += std::format("    {}: {}\n", key, value);
  };
  const auto add_list = [&](std::string_view key, const auto& items) {
    lines += std::format("    {}:\n", key);
    for (const auto& item : items) lines += "      - " + yaml(item) + "\n";
  };
  if (!camera.source.empty()) add("source", yaml(written_source(camera.source, file)));
  if (!camera.spare_nodes.empty()) {
    add_list("node", nodes_of(camera));
  } else if (!camera.node.empty()) {
    add("node", yaml(camera.node));
  }
  if (camera.role != CameraRole::kTracking)
    add("role", kCameraRoleWords[static_cast<std::size_t>(camera.role)]);
  if (camera.fps) add("fps", number_text(*camera.fps));
  if (camera.size) add("size", std::format("[{}, {}]", camera.size->width, camera.size->height));
  if (camera.focal_px) add("focal", yaml(*camera.focal_px));
  if (camera.centre_px) add("centre", yaml(*camera.centre_px));
  const LensModel model = camera.lens_extras.model;
  if (camera.lens_extras.skew_px != 0) add("skew", number_text(camera.lens_extras.skew_px));
  if (model != LensModel::kRadialTangential) add("lens", word_for(model));
  if (model != LensModel::kRadialTangential || camera.distortion != decltype(camera.distortion){})
    add("distortion", yaml(distortion_terms(camera)));
  if (camera.position) add("position", yaml(*camera.position));
  if (camera.camera_from_world) {
    const CameraAxes axes = split_axes(*camera.camera_from_world);
    add_list("rotation", axes.rotation.rows);
    if (axes.mirrored) add("mirrored", "true");
    if (axes.affine != Mat3::identity()) add_list("affine", std::span(axes.affine.rows).first(2));
  }
  if (camera.clock != CameraClock{}) add("clock", yaml(camera.clock));
  if (!camera.masks.empty()) add_list("masks", camera.masks);
  if (camera.moves()) add_list("poses", camera.poses);
  if (!camera.images.empty()) add_list("images", camera.images);
  return lines;
}

std::string outline_yaml(const Zone& zone) {
  if (zone.shape == ZoneShape::kPolygon) return yaml(zone.corners);
  if (zone.shape == ZoneShape::kBox)
    return std::format("{{min: {}, max: {}}}", yaml(zone.min), yaml(zone.max));
  return std::format("{{centre: {}, radius: {}}}", yaml(zone.centre), number_text(zone.radius_m));
}

std::string zone_lines(const Zone& zone) {
  return std::format("  - name: {}\n    {}: {}\n    height: {}\n    level: {}\n", yaml(zone.name),
                     word_for(zone.shape), outline_yaml(zone), yaml(std::array{zone.floor_m, zone.ceiling_m}),
                     word_for(zone.level));
}

}  // namespace

void write_site(const Site& site, const std::filesystem::path& file) {
  std::vector<std::filesystem::path> sources;
  sources.reserve(site.cameras.size());
  for (const SiteCamera& camera : site.cameras) sources.emplace_back(camera.source);
  OutputFile output(file, sources);
  output.write(site_text(site, file));
  output.commit();
}

std::string site_text(const Site& site, const std::filesystem::path& file) {
  std::string text = std::format("version: {}\n", kSiteVersion);
  if (site.epoch) text += std::format("epoch: {}\n", *site.epoch);
  if (const auto& origin = site.origin) {
    text += std::format("origin: {{latitude: {}, longitude: {}, altitude: {}, heading: {}}}\n",
                        number_text(origin->latitude_deg), number_text(origin->longitude_deg),
                        number_text(origin->altitude_m), number_text(origin->heading_deg));
  }
  if (site.volume)
    text += std::format("volume:\n  min: {}\n  max: {}\n", yaml(site.volume->min), yaml(site.volume->max));
  text += site.cameras.empty() ? "cameras: []\n" : "cameras:\n";
  for (const SiteCamera& camera : site.cameras) text += camera_lines(camera, file);
  if (!site.zones.empty()) text += "zones:\n";
  for (const Zone& zone : site.zones) text += zone_lines(zone);
  return text + settings_yaml(site.settings);
}

}  // namespace voxwatch
