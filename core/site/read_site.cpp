#include <algorithm>
#include <format>

#include "core/files/spelling.h"
#include "core/files/words.h"
#include "core/files/yaml_reader.h"
#include "core/settings/assignments.h"
#include "core/settings/flow_text.h"
#include "core/site/calibration_keys.h"
#include "core/site/nodes.h"
#include "core/site/site_file.h"
#include "core/site/site_values.h"
#include "core/site/source_address.h"
#include "core/site/zone_check.h"

namespace voxwatch {
namespace {

std::string read_name(const YamlNode& node) {
  const std::string name = node.text();
  if (trimmed(name).empty() || name.size() > kLongestNameBytes || !is_one_line(name)) {
    node.fail_expecting(std::format("a name of 1 to {} bytes, on one line", kLongestNameBytes));
  }
  return std::string(trimmed(name));
}

void read_nodes(const YamlNode& node, SiteCamera& camera) {
  constexpr std::size_t kMostNodes = 8;
  const std::vector<YamlNode> items = node.is_list() ? node.items() : std::vector{node};
  if (items.empty() || items.size() > kMostNodes)
    node.fail_expecting(std::format("a node's name, or a list of 1 to {}", kMostNodes));
  camera.node = read_name(items.front());
  for (const YamlNode& item : std::span(items).subspan(1)) {
    std::string name = read_name(item);
    if (std::ranges::count(nodes_of(camera), name) > 0) item.fail(in_quotes(name) + " is in the list twice");
    camera.spare_nodes.push_back(std::move(name));
  }
}

Box read_volume(const YamlNode& node) {
  node.allow_keys({"min", "max"});
  const Box box{read_point(node.at("min")), read_point(node.at("max"))};
  for (int axis = 0; axis < 3; ++axis) {
    if (box.min[axis] < box.max[axis]) continue;
    node.fail(std::format("min must be below max, but {} runs from {} to {}", "xyz"[axis], box.min[axis],
                          box.max[axis]));
  }
  return box;
}

CameraClock read_clock(const YamlNode& node) {
  node.allow_keys({"offset", "rate", "readout"});
  CameraClock clock;
  if (const auto value = node.find("offset")) clock.offset_s = value->real(-kMaxTimeS, kMaxTimeS);
  if (const auto value = node.find("rate")) clock.rate = value->real(1e-4, 1e4);
  if (const auto value = node.find("readout")) clock.readout_s = value->real(-1, 1);
  return clock;
}

Polygon read_mask(const YamlNode& node) {
  const std::vector<YamlNode> corners = node.items();
  if (corners.size() < 3) node.fail_expecting("an outline of three or more corners, each [x, y]");
  Polygon outline;
  for (const YamlNode& corner : corners) outline.push_back(read_pixels(corner));
  return outline;
}

SiteCamera read_camera(const YamlNode& node, const std::filesystem::path& file) {
  node.allow_keys({"name", "source", "node", "fps", "size", "focal", "centre", "skew", "lens", "distortion",
                   "position", "rotation", "mirrored", "affine", "poses", "images", "clock", "masks",
                   "role"});
  SiteCamera camera{.name = read_name(node.at("name")), .place = node.place()};
  if (const auto value = node.find("source")) {
    if (!is_one_line(value->text()))
      value->fail(
          "this holds a control character; put a Windows path in single quotes, where '\\' starts no escape");
    camera.source = resolved_source(value->text(), file);
    camera.source_place = value->place();
  }
  if (const auto value = node.find("node")) read_nodes(*value, camera);
  if (const auto value = node.find("role"))
    camera.role = static_cast<CameraRole>(value->choice(kCameraRoleWords));
  if (const auto value = node.find("fps")) camera.fps = value->real(1e-4, 1e6);
  read_calibration(node, camera);
  if (const auto value = node.find("clock")) camera.clock = read_clock(*value);
  if (const auto value = node.find("masks")) {
    for (const YamlNode& mask : value->items()) camera.masks.push_back(read_mask(mask));
  }
  return camera;
}

std::vector<SiteCamera> read_cameras(const YamlNode& node, const std::filesystem::path& file) {
  const std::vector<YamlNode> items = node.items();
  if (items.size() > kMaxCameras) node.fail_expecting(std::format("at most {} cameras", kMaxCameras));
  std::vector<SiteCamera> cameras;
  for (const YamlNode& item : items) {
    SiteCamera camera = read_camera(item, file);
    if (const auto twin = find_named(cameras, camera.name); twin != cameras.end()) {
      item.at("name").fail(std::format("the camera on line {} is also named {}; each needs a name of its own",
                                       twin->place.line, in_quotes(camera.name)));
    }
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

Vec2 read_ground_point(const YamlNode& node) {
  const auto [x, y] = node.reals<2>(-kFarthestM, kFarthestM);
  return {x, y};
}

void read_outline(const YamlNode& node, Zone& zone) {
  if (zone.shape == ZoneShape::kBox) {
    node.allow_keys({"min", "max"});
    zone.min = read_ground_point(node.at("min"));
    zone.max = read_ground_point(node.at("max"));
  } else if (zone.shape == ZoneShape::kCylinder) {
    node.allow_keys({"centre", "radius"});
    zone.centre = read_ground_point(node.at("centre"));
    zone.radius_m = node.at("radius").real(-kFarthestM, kFarthestM);
  } else {
    for (const YamlNode& corner : node.items()) zone.corners.push_back(read_ground_point(corner));
  }
  if (const auto flaw = outline_flaw(zone)) node.fail(*flaw);
}

ZoneShape read_shape(const YamlNode& zone) {
  std::optional<ZoneShape> found;
  for (const ZoneShape shape : {ZoneShape::kBox, ZoneShape::kCylinder, ZoneShape::kPolygon}) {
    const auto outline = zone.find(word_for(shape));
    if (!outline) continue;
    if (found) outline->fail(std::format("a zone has one shape, and this is already a {}", word_for(*found)));
    found = shape;
  }
  if (!found) zone.fail("the shape is missing; give " + listed(kZoneShapeWords));
  return *found;
}

Zone read_zone(const YamlNode& node) {
  node.allow_keys({"name", "box", "cylinder", "polygon", "height", "level"});
  Zone zone;
  zone.name = read_name(node.at("name"));
  zone.shape = read_shape(node);
  read_outline(node.at(word_for(zone.shape)), zone);
  const YamlNode height = node.at("height");
  if (!height.is_list()) height.fail_expecting("[floor, ceiling], in metres along z");
  const auto [floor_m, ceiling_m] = height.reals<2>(-kFarthestM, kFarthestM);
  zone.floor_m = floor_m;
  zone.ceiling_m = ceiling_m;
  if (const auto flaw = height_flaw(zone)) height.fail(*flaw);
  if (const auto level = node.find("level"))
    zone.level = static_cast<AlertLevel>(level->choice(kAlertLevelWords));
  return zone;
}

std::vector<Zone> read_zones(const YamlNode& node) {
  const std::vector<YamlNode> items = node.items();
  if (items.size() > kMaxZones) node.fail_expecting(std::format("at most {} zones", kMaxZones));
  std::vector<Zone> zones;
  for (const YamlNode& item : items) {
    Zone zone = read_zone(item);
    if (const auto twin = find_named(zones, zone.name); twin != zones.end()) {
      item.at("name").fail(std::format("the zone on line {} is also named {}; each needs a name of its own",
                                       items[twin - zones.begin()].place().line, in_quotes(zone.name)));
    }
    zones.push_back(std::move(zone));
  }
  return zones;
}

void require_known_version(const YamlNode& node) {
  const auto version = parse_whole(node.text());
  if (!version || *version < 1) node.fail_expecting(std::to_string(kSiteVersion));
  if (*version <= kSiteVersion) return;
  node.fail(std::format("this file is of version {}, and needs a newer Voxwatch; this one reads version {}",
                        *version, kSiteVersion));
}

GeographicOrigin read_origin(const YamlNode& node) {
  node.allow_keys({"latitude", "longitude", "altitude", "heading"});
  GeographicOrigin origin{node.at("latitude").real(-90, 90), node.at("longitude").real(-180, 180)};
  if (const auto value = node.find("altitude")) origin.altitude_m = value->real(-20'000, 100'000);
  if (const auto value = node.find("heading")) origin.heading_deg = value->real(-360, 360);
  return origin;
}

Site site_of(const YamlNode& root, const std::filesystem::path& file) {
  // First, since a newer file's keys would only be called unknown.
  if (const auto version = root.find("version")) require_known_version(*version);
  Site site{.file = file,
            .settings = read_assignments(root, {"version", "epoch", "origin", "volume", "cameras", "zones"})};
  if (const auto epoch = root.find("epoch")) site.epoch = read_epoch(*epoch);
  if (const auto origin = root.find("origin")) site.origin = read_origin(*origin);
  if (const auto volume = root.find("volume")) site.volume = read_volume(*volume);
  site.cameras = read_cameras(root.at("cameras"), file);
  if (const auto zones = root.find("zones")) site.zones = read_zones(*zones);
  return site;
}

}  // namespace

Site read_site(const std::filesystem::path& file) {
  return site_of(YamlNode::read(file), file);
}

Site parse_site(std::string_view text, const std::filesystem::path& file) {
  return site_of(YamlNode::parse(text, file), file);
}

}  // namespace voxwatch
