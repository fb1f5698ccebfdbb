// What the panels share, and through which alone they affect one another and the engine: what is chosen, and
// the site and settings as the user has edited them. Each signal comes only when something has changed. GUI
// thread.
#pragma once

#include <QObject>
#include <memory>
#include <optional>
#include <vector>

#include "core/engine/engine.h"
#include "ui/models/edit_history.h"

namespace voxwatch::ui {

class Workspace : public QObject {
  Q_OBJECT

 public:
  // For a run that has just opened. Nothing is chosen afterwards.
  void begin(const EngineDescription& description, const Preset& preset = {});
  // For another run of the same site: the edits and their history stay.
  void begin_again();

  std::optional<std::uint32_t> chosen_track() const { return inspection_.track; }
  void choose_track(std::optional<std::uint32_t> id);

  // The one that the feeds show large.
  std::optional<int> chosen_camera() const { return camera_; }
  void choose_camera(std::optional<int> camera);

  const Inspection& inspection() const { return inspection_; }
  void request_crop(std::optional<CropRequest> request);

  // Null until a site has opened. Each edit makes a new revision.
  const std::shared_ptr<const Site>& site() const { return draft_.site; }
  void set_masks(int camera, std::vector<Polygon> masks);
  void correct_camera(int camera, const CameraCorrection& correction);
  void set_zones(std::vector<Zone> zones);

  // Knobs that need a restart are held here too, and take effect with it.
  const Settings& settings() const { return draft_.settings; }
  void set_settings(const Settings& settings);
  const Preset& preset() const { return draft_.preset; }
  // Takes its values too.
  void set_preset(const Preset& preset);

  // Whether the engine is another process's. Only knobs that act at once can then be edited.
  bool is_remote() const { return remote_; }
  // Why nothing can be edited, as a sentence; empty while it can. Edits are ignored meanwhile.
  const QString& lock() const { return lock_; }
  bool is_locked() const { return !lock_.isEmpty(); }
  void set_lock(const QString& reason);
  // Takes what another console has changed. That cannot be undone here, so the history begins afresh.
  void follow(const Tuning& engine);

  // These cover settings, masks, zones and corrections alike.
  bool can_undo() const { return !is_locked() && history_.can_undo(); }
  bool can_redo() const { return !is_locked() && history_.can_redo(); }
  void undo();
  void redo();
  // The edits of one gesture, such as a drag, are undone together.
  void set_in_gesture(bool in_gesture) { history_.set_in_gesture(in_gesture); }

  const Draft& draft() const { return draft_; }
  // As it was opened, or last saved.
  const Draft& saved() const { return saved_; }
  void mark_saved(const Draft& draft);
  bool has_unsaved_changes() const;

 Q_SIGNALS:
  void begun();
  void track_chosen();
  void camera_chosen();
  void inspection_changed();
  void site_edited();
  void settings_edited();
  // After any edit, a change of preset or of the lock, a save, and the beginning of a run.
  void draft_changed();

 private:
  void revise(Site site);
  void edit(Draft draft);
  void take(Draft draft);

  Draft draft_;
  Draft saved_;
  EditHistory history_{Draft{}};
  Inspection inspection_;
  std::optional<int> camera_;
  bool remote_ = false;
  QString lock_;
};

}  // namespace voxwatch::ui
