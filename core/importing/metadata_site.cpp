// The part of metadata.h that makes a site of the entries.
#include <algorithm>
#include <format>

#include "core/capture/image_source.h"
#include "core/files/text_file.h"
#include "core/files/yaml_tree.h"
#include "core/importing/metadata.h"
#include "core/site/coverage.h"
#include "core/site/site_file.h"

namespace voxwatch {
namespace {

SiteCamera camera_of(const MetadataCamera& own, const std::filesystem::path& file, double fps,
                     std::optional<PictureSize> size) {
  const MetadataImage& first = own.images.front();
  SiteCamera camera{
      .name = std::format("cam{}", own.index), .place = place_of_entry(file, first.entry), .fps = fps};
  camera.source = file.has_parent_path() ? file.parent_path() : ".";
  camera.source_place = camera.place;
  for (const MetadataImage& image : own.images) {
    const double time_s = image.frame / fps;
    if (!camera.images.empty() && camera.images.back().source_time_s == time_s) {
      throw InputError(place_of_entry(file, image.entry),
                       std::format("camera_index {} has the frame_index {} twice", own.index, image.frame));
    }
    camera.images.push_back({time_s, image.file});
  }
  try {
    size = open_listed_images(camera.source, camera.images, fps)->info().format->size;
  } catch (const InputError& error) {
    if (!size)
      throw InputError(
          camera.place,
          std::format("{}; the images must lie where image_file says, from the folder of this file",
                      error.what()));
  }
  camera.set_intrinsics(first.intrinsics(*size));
  camera.position = first.pose.position;
  camera.camera_from_world = first.pose.camera_from_world;
  const auto zoomed = [&](const MetadataImage& image) {
    return image.field_of_view_deg != first.field_of_view_deg;
  };
  const auto moved = [&](const MetadataImage& image) {
    return zoomed(image) || image.pose.position != first.pose.position ||
           image.pose.camera_from_world != first.pose.camera_from_world;
  };
  if (std::ranges::none_of(own.images, moved)) return camera;
  for (const MetadataImage& image : own.images) {
    camera.poses.push_back({image.frame / fps, image.pose});
    if (zoomed(image)) camera.poses.back().focal_px = image.intrinsics(*size).focal_px;
  }
  return camera;
}

}  // namespace

Site metadata_site(std::string_view text, const std::filesystem::path& file, double fps,
                   std::optional<PictureSize> size) {
  const std::vector<MetadataCamera> cameras = parse_metadata(text, file);
  if (cameras.size() > kMaxCameras)
    throw InputError(Place{file}, std::format("it has {} cameras, and a site holds {} at most",
                                              cameras.size(), kMaxCameras));
  Site site{.file = file};
  for (const MetadataCamera& camera : cameras) site.cameras.push_back(camera_of(camera, file, fps, size));
  return site;
}

std::vector<Assignment> metadata_settings(const Site& site) {
  constexpr double kFramesToCross = 64;
  std::vector<Camera> cameras;
  cameras.reserve(site.cameras.size());
  for (const SiteCamera& camera : site.cameras) cameras.push_back(camera.calibrated());
  const std::optional<Box> view = shared_view(cameras);
  if (!view) return {};
  double speed_mps = 0;
  for (const SiteCamera& camera : site.cameras) {
    const double width_m = norm(view->centre() - *camera.position) * camera.size->width / camera.focal_px->x;
    speed_mps +=
        width_m / kFramesToCross * camera.fps.value_or(kMetadataFps) / static_cast<double>(cameras.size());
  }
  const TrackingSettings usual;
  const double scale = std::clamp(speed_mps, 0.01, 10'000.0) / usual.max_speed_mps;
  const auto scaled = [&](const char* key, double value) {
    return Assignment{key, std::format("{:.3g}", value * scale), Place{site.file}};
  };
  return {scaled("tracking.max_speed_mps", usual.max_speed_mps),
          scaled("tracking.cruise_jerk", usual.cruise_jerk), scaled("tracking.turn_jerk", usual.turn_jerk)};
}

Site read_site_or_metadata(const std::filesystem::path& file) {
  const std::string text = read_text_file(file, kMaxYamlBytes);
  if (!is_metadata(text)) return parse_site(text, file);
  Site site = metadata_site(text, file);
  site.settings = metadata_settings(site);
  return site;
}

}  // namespace voxwatch
