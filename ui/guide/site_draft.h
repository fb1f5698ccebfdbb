// The site that the guide is making. What motion has found lies over what was given by other means, so each
// such calibration starts from the same, and any other sets it aside. It touches no file. GUI thread.
#pragma once

#include <QObject>
#include <atomic>
#include <functional>
#include <map>
#include <memory>

#include "ui/guide/calibration_report.h"
#include "ui/guide/landmarks.h"
#include "ui/models/file_worker.h"

namespace voxwatch {
struct ImportedSite;
}

namespace voxwatch::ui {

struct CameraFacts {
  int id = 0;             // stays while cameras come and go
  bool readable = false;  // its source has given a frame
  QString lens_from, pose_from;
  std::optional<CameraVerdict> verdict;
};

// The calibrated cameras, and what they share.
struct RigSurvey {
  std::vector<int> indices;  // in the draft
  std::vector<Camera> cameras;
  QStringList names;
  std::optional<Box> volume;  // nothing where none is stated, and the views give none
  std::vector<std::vector<double>> shares;
};

class SiteDraft : public QObject {
  Q_OBJECT

 public:
  const Site& site() const { return top().site; }
  int count() const { return static_cast<int>(site().cameras.size()); }
  const CameraFacts& facts(int camera) const { return top().facts[camera]; }
  int index_of(int id) const;
  QStringList names() const;
  // Where its sources are, for dialogs to begin in.
  std::filesystem::path folder() const;
  // On the scale, and what the last calibration assumed or warned of.
  const QStringList& notes() const { return top().notes; }
  bool scale_is_arbitrary() const { return top().scale_is_arbitrary; }
  bool calibrated_from_motion() const { return solved_.has_value(); }
  // For how long both saw the same object; nothing unless motion has told.
  std::optional<double> shared_seconds(int camera, int other) const;
  // Null from each change until it has been worked out.
  const std::shared_ptr<const RigSurvey>& survey() const { return survey_; }

  // It is named after its source.
  void add_source(const std::string& source, std::optional<double> fps = {});
  // In place of all that there was.
  void begin_with(const Site& site);
  void remove(int camera);
  // Empty, or why not.
  QString rename(int camera, const QString& name);
  // Of what describes its source.
  void edit(int camera, const std::function<void(SiteCamera&, CameraFacts&)>& change);
  void set_preset(const std::string& preset) { preset_ = preset; }
  void set_clock_offset(int camera, double offset_s);
  void set_volume(std::optional<Box> volume);

  Landmarks& landmarks() { return landmarks_; }
  // As `calibrate` reads it, by landmark and then by camera. Throws InputError where it is not whole.
  QString landmark_table() const;

  // For that method of `calibrate`, with its settings.
  Site to_calibrate(const QString& method) const;
  // It must hold a site.
  void take(const CalibrationReport& report);
  // `cameras` has the index that each imported camera goes to, or -1.
  void take(const ImportedSite& imported, const std::vector<int>& cameras);
  // Only the calibrated cameras.
  Site to_save() const;

 Q_SIGNALS:
  void changed();
  void surveyed();

 private:
  struct Layer {
    Site site;
    std::vector<CameraFacts> facts;
    QStringList notes;
    bool scale_is_arbitrary = false;
    std::map<std::pair<int, int>, double> shared_seconds;  // by ids, either way round
  };

  const Layer& top() const { return solved_ ? *solved_ : given_; }
  Layer& top() { return solved_ ? *solved_ : given_; }
  void in_each_layer(const std::function<void(Layer&)>& change);
  Site with_settings(Site site) const;
  void note_change();

  Layer given_;
  std::optional<Layer> solved_;  // with the same cameras
  Landmarks landmarks_;
  std::string preset_ = "sky";
  int ids_ = 0;
  std::shared_ptr<const RigSurvey> survey_;
  std::atomic<int> changes_ = 0;
  FileWorker worker_;
};

}  // namespace voxwatch::ui
