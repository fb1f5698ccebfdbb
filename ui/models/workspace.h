// What the panels share, and through which alone they affect one another and the engine: what is chosen, and
// the site and settings as the user has edited them. Each signal comes only when something has changed. GUI
// thread.
#pragma once

#include <QObject>
#include <memory>
#include <optional>
#include <vector>

#include "core/engine/engine.h"

namespace voxwatch::ui {

class Workspace : public QObject {
  Q_OBJECT

 public:
  // For a run that has just opened. Nothing is chosen afterwards.
  void begin(const EngineDescription& description);

  std::optional<std::uint32_t> chosen_track() const { return inspection_.track; }
  void choose_track(std::optional<std::uint32_t> id);

  // The one that the feeds show large.
  std::optional<int> chosen_camera() const { return camera_; }
  void choose_camera(std::optional<int> camera);

  const Inspection& inspection() const { return inspection_; }
  void request_crop(std::optional<CropRequest> request);

  // Null until a site has opened. Each edit makes a new revision.
  const std::shared_ptr<const Site>& site() const { return site_; }
  void set_masks(int camera, std::vector<Polygon> masks);
  void set_zones(std::vector<Zone> zones);

  // Knobs that need a restart are held here too, and take effect with it.
  const Settings& settings() const { return settings_; }
  void set_settings(const Settings& settings);

 Q_SIGNALS:
  void begun();
  void track_chosen();
  void camera_chosen();
  void inspection_changed();
  void site_edited();
  void settings_edited();

 private:
  void revise(Site site);

  std::shared_ptr<const Site> site_;
  Settings settings_;
  Inspection inspection_;
  std::optional<int> camera_;
};

}  // namespace voxwatch::ui
