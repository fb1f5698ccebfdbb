#include "core/site/site.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"
#include "core/geometry/rotation.h"
#include "core/site/coverage.h"

namespace voxwatch {

std::vector<std::string> SiteCamera::missing_keys() const {
  std::vector<std::string> keys;
  if (!size) keys.emplace_back("size");
  if (!focal_px) keys.emplace_back("focal");
  if (!centre_px) keys.emplace_back("centre");
  if (!position) keys.emplace_back("position");
  if (!camera_from_world) keys.emplace_back("rotation");
  return keys;
}

Camera SiteCamera::calibrated() const {
  if (const std::vector<std::string> missing = missing_keys(); !missing.empty()) {
    throw InputError(place, std::format("camera {} is not calibrated: it has no {}. `voxwatch calibrate` "
                                        "finds these, as does the console's New Site guide",
                                        in_quotes(name), listed(missing)));
  }
  return {{*size, *focal_px, *centre_px, distortion, lens_extras}, {*position, *camera_from_world}};
}

Camera SiteCamera::calibrated_at(double source_time_s) const {
  if (!moves() || !missing_keys().empty()) return calibrated();
  const auto next = std::ranges::upper_bound(poses, source_time_s, {}, &TimedPose::source_time_s);
  const TimedPose& before = next == poses.begin() ? *next : *std::prev(next);
  const TimedPose& after = next == poses.end() ? before : *next;
  const double span_s = after.source_time_s - before.source_time_s;
  const double share = span_s > 0 ? (source_time_s - before.source_time_s) / span_s : 0;
  const Vec2 focal =
      before.focal_px.value_or(*focal_px) * (1 - share) + after.focal_px.value_or(*focal_px) * share;
  return {{*size, focal, *centre_px, distortion, lens_extras}, pose_between(before.pose, after.pose, share)};
}

void SiteCamera::set_intrinsics(const Intrinsics& intrinsics) {
  size = intrinsics.size;
  focal_px = intrinsics.focal_px;
  centre_px = intrinsics.centre_px;
  distortion = intrinsics.distortion;
  lens_extras = intrinsics.extras;
}

void require_several_cameras(const Site& site) {
  if (site.cameras.size() >= 2) return;
  constexpr std::string_view kRule = "a position in space takes two or more";
  if (site.cameras.empty()) throw InputError(Place{site.file}, std::format("there is no camera; {}", kRule));
  const SiteCamera& only = site.cameras.front();
  throw InputError(only.place, std::format("{} is the only camera; {}", in_quotes(only.name), kRule));
}

void require_trackable(const Site& site) {
  require_several_cameras(site);
  for (const SiteCamera& camera : site.cameras) {
    camera.calibrated();
    if (!camera.source.empty()) continue;
    throw InputError(camera.place, std::format("camera {} has no source; give it a video, a folder of images "
                                               "or a table of detections",
                                               in_quotes(camera.name)));
  }
}

Box watched_volume(const Site& site) {
  constexpr double kLeastSideM = 1e-6;
  if (site.volume && site.volume->longest_side() < kLeastSideM)
    throw InputError(Place{site.file}, "the volume is smaller than a micrometre");
  if (site.volume) return *site.volume;
  std::vector<Camera> cameras;
  cameras.reserve(site.cameras.size());
  constexpr std::size_t kMoments = 8;  // of the cameras that move, from their first poses to their last
  const bool any_moves = std::ranges::any_of(site.cameras, &SiteCamera::moves);
  std::optional<Box> volume;
  for (std::size_t moment = 0; moment <= (any_moves ? kMoments : 0); ++moment) {
    cameras.clear();
    for (const SiteCamera& camera : site.cameras) {
      const std::vector<TimedPose>& poses = camera.poses;
      cameras.push_back(camera.calibrated_at(
          camera.moves() ? poses[(poses.size() - 1) * moment / kMoments].source_time_s : 0));
    }
    if (const auto shared = shared_view(cameras)) volume = volume ? volume->joined(*shared) : *shared;
  }
  if (volume && volume->longest_side() >= kLeastSideM) return *volume;
  throw InputError(Place{site.file},
                   "no two cameras see the same space from different places; check each position and "
                   "rotation (camera from world, by rows), or state a volume");
}

}  // namespace voxwatch
