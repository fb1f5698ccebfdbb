#include "ui/models/workspace.h"

#include <algorithm>
#include <utility>

#include "core/settings/knobs.h"

namespace voxwatch::ui {
namespace {

bool edited_alike(const Site& one, const Site& other) {
  return one.zones == other.zones &&
         std::ranges::equal(one.cameras, other.cameras, [](const SiteCamera& a, const SiteCamera& b) {
           return a.masks == b.masks && a.camera_from_world == b.camera_from_world && a.clock == b.clock;
         });
}

}  // namespace

void Workspace::begin(const EngineDescription& description, const Preset& preset) {
  draft_ = saved_ = {description.site, description.settings, preset};
  history_ = EditHistory(draft_);
  remote_ = !description.address.empty();
  lock_.clear();
  begin_again();
}

void Workspace::begin_again() {
  request_crop(std::nullopt);
  choose_track(std::nullopt);
  choose_camera(std::nullopt);
  Q_EMIT begun();
  Q_EMIT draft_changed();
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
  if (site()->cameras[camera].masks == masks) return;
  Site edited = *site();
  edited.cameras[camera].masks = std::move(masks);
  revise(std::move(edited));
}

void Workspace::correct_camera(int camera, const CameraCorrection& correction) {
  Site edited = *site();
  edited.cameras[camera].camera_from_world = correction.camera_from_world;
  edited.cameras[camera].clock.offset_s = correction.clock_offset_s;
  if (!edited_alike(edited, *site())) revise(std::move(edited));
}

void Workspace::set_zones(std::vector<Zone> zones) {
  if (site()->zones == zones) return;
  Site edited = *site();
  edited.zones = std::move(zones);
  revise(std::move(edited));
}

void Workspace::set_settings(const Settings& settings) {
  if (!differing_knobs(settings, draft_.settings).empty()) edit({site(), settings, preset()});
}

void Workspace::set_preset(const Preset& preset) {
  const Settings settings = with_preset(draft_.settings, preset);
  const bool same = preset.name == draft_.preset.name &&
                    differing_knobs(preset.values, draft_.preset.values).empty() &&
                    differing_knobs(settings, draft_.settings).empty();
  if (!same) edit({site(), settings, preset});
}

void Workspace::set_lock(const QString& reason) {
  if (std::exchange(lock_, reason) != reason) Q_EMIT draft_changed();
}

void Workspace::follow(const Tuning& engine) {
  const Draft draft{engine.site, with_live_knobs(settings(), *engine.settings), preset()};
  if (edited_alike(*draft.site, *site()) && differing_knobs(draft.settings, settings()).empty()) return;
  history_ = EditHistory(draft);
  take(draft);
}

void Workspace::undo() {
  if (can_undo()) take(history_.undo());
}

void Workspace::redo() {
  if (can_redo()) take(history_.redo());
}

void Workspace::mark_saved(const Draft& draft) {
  saved_ = draft;
  Q_EMIT draft_changed();
}

bool Workspace::has_unsaved_changes() const {
  if (!site()) return false;
  return !edited_alike(*site(), *saved_.site) || !differing_knobs(settings(), saved_.settings).empty();
}

void Workspace::revise(Site site) {
  edit({std::make_shared<const Site>(std::move(site)), settings(), preset()});
}

void Workspace::edit(Draft draft) {
  if (is_locked()) return;
  if (remote_) draft.settings = with_live_knobs(settings(), draft.settings);
  history_.record(draft);
  take(std::move(draft));
}

// Revisions only count upwards, also where an edit is undone.
void Workspace::take(Draft draft) {
  const bool revised = site() && !edited_alike(*draft.site, *site());
  const bool retuned = !differing_knobs(draft.settings, settings()).empty();
  if (revised) {
    Site next = *draft.site;
    next.revision = site()->revision + 1;
    draft.site = std::make_shared<const Site>(std::move(next));
  } else {
    draft.site = site();
  }
  draft_ = std::move(draft);
  if (revised) Q_EMIT site_edited();
  if (retuned) Q_EMIT settings_edited();
  Q_EMIT draft_changed();
}

}  // namespace voxwatch::ui
