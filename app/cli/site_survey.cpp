#include "app/cli/site_survey.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <numbers>

#include "core/capture/live_address.h"
#include "core/engine/inputs.h"
#include "core/files/words.h"
#include "core/network/zenoh_config.h"
#include "core/raw/raw_link.h"
#include "core/settings/settings_text.h"
#include "core/site/coverage.h"
#include "core/site/nodes.h"
#include "core/site/source_address.h"
#include "core/site/zone_check.h"

namespace voxwatch::cli {
namespace {

std::string kind_name(SourceKind kind) {
  if (kind == SourceKind::kVideo) return "video";
  if (kind == SourceKind::kImages) return "images";
  return kind == SourceKind::kDetections ? "detections" : "simulation";
}

// From edge to edge through the lens's centre, or as far as the lens model holds.
Vec2 field_of_view_deg(const Intrinsics& intrinsics) {
  const Camera camera(intrinsics, {});
  const auto off_axis_deg = [&](Vec2 pixel) {
    const auto ray = camera.ray(pixel);
    return (ray ? std::acos(ray->z) : std::atan(camera.lens().max_radius)) * 180 / std::numbers::pi;
  };
  const auto [x, y] = intrinsics.centre_px;
  const auto [width, height] = intrinsics.size;
  // The centre of a cropped picture may lie outside it, with both edges on one side.
  const auto along_x = [&](double edge) { return std::copysign(off_axis_deg({edge, y}), edge - x); };
  const auto along_y = [&](double edge) { return std::copysign(off_axis_deg({x, edge}), edge - y); };
  return {along_x(width - 0.5) - along_x(-0.5), along_y(height - 0.5) - along_y(-0.5)};
}

void warn(SiteSurvey& survey, const SiteCamera& camera, const std::string& text) {
  survey.warnings.push_back(
      std::format("{}: camera {} {}", camera.place.text(), in_quotes(camera.name), text));
}

void open_and_describe(CameraSurvey& entry, SiteSurvey& survey) {
  const auto source = open_source(entry.camera);
  const SourceInfo& info = source->info();
  entry.source_kind = kind_name(info.kind);
  if (info.format) {
    entry.size = entry.size.value_or(info.format->size);
    entry.bits = info.format->bits;
  }
  if (info.fps > 0) entry.fps = info.fps;
  if (info.last_time_s) {
    const CameraClock& clock = entry.camera.clock;
    entry.span = {clock.site_time_s(info.first_time_s, 0), clock.site_time_s(*info.last_time_s, 0)};
  } else if (info.kind == SourceKind::kDetections) {
    warn(survey, entry.camera, "has no detection in its table");
  }
  for (std::string& notice : source->take_notices()) survey.warnings.push_back(std::move(notice));
}

CameraSurvey survey_camera(const SiteCamera& camera, SiteSurvey& survey) {
  CameraSurvey entry{.camera = camera, .size = camera.size};
  if (camera.source.empty()) {
    entry.source_kind = "none";
  } else if (!camera.node.empty()) {
    entry.source_kind = "node";
    warn(survey, camera, "was not opened, as its node reads it");
  } else if (is_live_source(camera.source)) {
    live_protocol(camera);
    entry.source_kind = "live";
    warn(survey, camera, "was not opened, as it is live; to try it, use voxwatch detect");
  } else {
    open_and_describe(entry, survey);
  }
  if (entry.size && camera.focal_px) {
    const Vec2 middle{(entry.size->width - 1) / 2.0, (entry.size->height - 1) / 2.0};
    entry.field_of_view_deg =
        field_of_view_deg({*entry.size, *camera.focal_px, camera.centre_px.value_or(middle),
                           camera.distortion, camera.lens_extras});
  }
  return entry;
}

bool is_calibrated(const CameraSurvey& entry) {
  return entry.camera.missing_keys().empty();
}

bool is_trackable(const CameraSurvey& entry) {
  const std::string& kind = entry.source_kind;
  return is_calibrated(entry) && kind != "none" && kind != "node";
}

void warn_if_blind(const CameraSurvey& entry, SiteSurvey& survey) {
  if (!survey.volume || !is_calibrated(entry) || sees_part_of(entry.camera.calibrated(), *survey.volume))
    return;
  warn(survey, entry.camera,
       "sees none of the volume; check its position and rotation (camera from world, by rows)");
}

void warn_if_lens_unlikely(const CameraSurvey& entry, SiteSurvey& survey) {
  constexpr double kLeastFocalShare = 0.1;  // of the side: 157 degrees across
  constexpr double kMostCentreShift = 0.2;  // of the side: a centre for half or twice the size is further off
  if (!entry.size) return;
  const SiteCamera& camera = entry.camera;
  const auto [width, height] = *entry.size;
  if (const auto& focal = camera.focal_px;
      focal && (focal->x < kLeastFocalShare * width || focal->y < kLeastFocalShare * height)) {
    warn(survey, camera,
         std::format("has a focal of only [{:g}, {:g}]; it is in pixels, not millimetres", focal->x,
                     focal->y));
  }
  if (const auto& centre = camera.centre_px;
      centre && (std::abs(centre->x / width - 0.5) > kMostCentreShift ||
                 std::abs(centre->y / height - 0.5) > kMostCentreShift)) {
    warn(survey, camera,
         std::format(
             "has its centre at [{:g}, {:g}], far from the middle of {} x {}; unless they are cropped, "
             "it was calibrated on pictures of another size",
             centre->x, centre->y, width, height));
  }
}

void warn_if_alone_in_time(const CameraSurvey& entry, SiteSurvey& survey) {
  const auto may_overlap = [&](const CameraSurvey& other) {
    if (&other == &entry) return false;
    return !other.span ||
           (other.span->first_s <= entry.span->last_s && entry.span->first_s <= other.span->last_s);
  };
  if (!entry.span || std::ranges::any_of(survey.cameras, may_overlap)) return;
  warn(survey, entry.camera,
       std::format("shares no time with another: it runs from {:.2f} to {:.2f} s of site time; check its "
                   "clock's offset",
                   entry.span->first_s, entry.span->last_s));
}

void warn_if_copied(const CameraSurvey& entry, SiteSurvey& survey) {
  const SiteCamera& camera = entry.camera;
  for (const CameraSurvey& earlier : survey.cameras) {
    if (&earlier == &entry) return;
    const bool same_source = !camera.source.empty() && entry.source_kind != "simulation" &&
                             camera.images.empty() && camera.source == earlier.camera.source &&
                             camera.node == earlier.camera.node;
    if (!same_source) continue;
    warn(survey, camera, "has the same source as " + in_quotes(earlier.camera.name));
    return;
  }
}

void warn_if_unwatched(const Zone& zone, SiteSurvey& survey) {
  if (!survey.volume) return;
  const Box bounds = bounds_of(zone);
  for (int axis = 0; axis < 3; ++axis) {
    if (bounds.min[axis] <= survey.volume->max[axis] && bounds.max[axis] >= survey.volume->min[axis])
      continue;
    survey.warnings.push_back(
        std::format("zone {} lies outside the volume along {}, where no track is sought",
                    in_quotes(zone.name), "xyz"[axis]));
    return;
  }
}

// A warning, since a service may be given its certificate apart from the site.
void warn_if_network_refused(const NetworkSettings& network, SiteSurvey& survey) {
  try {
    raw_cameras(survey.site, network);
    if (network.serve || !nodes_of(survey.site).empty()) checked_endpoint(network);
    if (network.multicast.enabled) config_for_multicast(network);
  } catch (const InputError& error) {
    survey.warnings.push_back(std::string("a run with these settings would be refused: ") + error.what());
  }
}

}  // namespace

SiteSurvey survey_site(const Site& site, const SettingsRequest& request) {
  const Settings settings = load_settings(request, site.settings);
  SiteSurvey survey{.site = site, .changed_settings = changes_from_defaults(settings)};
  require_several_cameras(site);
  for (const SiteCamera& camera : site.cameras) survey.cameras.push_back(survey_camera(camera, survey));
  if (site.volume || std::ranges::all_of(survey.cameras, is_calibrated)) survey.volume = watched_volume(site);
  survey.trackable = std::ranges::all_of(survey.cameras, is_trackable);
  for (const CameraSurvey& entry : survey.cameras) {
    warn_if_lens_unlikely(entry, survey);
    warn_if_blind(entry, survey);
    warn_if_alone_in_time(entry, survey);
    warn_if_copied(entry, survey);
  }
  for (const Zone& zone : site.zones) warn_if_unwatched(zone, survey);
  warn_if_network_refused(settings.network, survey);
  return survey;
}

}  // namespace voxwatch::cli
