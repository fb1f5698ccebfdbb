#include "ui/models/workspace.h"

#include <algorithm>
#include <utility>

#include "core/settings/knobs.h"

namespace voxwatch::ui {

void Workspace::begin(const EngineDescription& description) {
  site_ = description.site;
  settings_ = description.settings;
  request_crop(std::nullopt);
  choose_track(std::nullopt);
  choose_camera(std::nullopt);
  Q_EMIT begun();
}

void Workspace::choose_track(std::optional<std::uint32_t> id) {
  if (std::exchange(inspection_.track, id) == id) return;
  Q_EMIT track_chosen();
  Q_EMIT inspection_changed();
}

void Workspace::choose_camera(std::optional<int> camera) {
  if (std::exchange(camera_, camera) != camera) Q_EMIT camera_chosen();
}

void Workspace::request_crop(std::optional<CropRequest> request) {
  if (std::exchange(inspection_.crop, request) != request) Q_EMIT inspection_changed();
}

void Workspace::set_masks(int camera, std::vector<Polygon> masks) {
  if (site_->cameras[camera].masks == masks) return;
  Site site = *site_;
  site.cameras[camera].masks = std::move(masks);
  revise(std::move(site));
}

void Workspace::set_zones(std::vector<Zone> zones) {
  if (site_->zones == zones) return;
  Site site = *site_;
  site.zones = std::move(zones);
  revise(std::move(site));
}

void Workspace::revise(Site site) {
  ++site.revision;
  site_ = std::make_shared<const Site>(std::move(site));
  Q_EMIT site_edited();
}

void Workspace::set_settings(const Settings& settings) {
  const auto same = [&](const Knob& knob) { return knob.field.read(settings) == knob.field.read(settings_); };
  if (std::ranges::all_of(knobs(), same)) return;
  settings_ = settings;
  Q_EMIT settings_edited();
}

}  // namespace voxwatch::ui
