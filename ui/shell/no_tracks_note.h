// Says, over the 3D view, why a run has had no tracks for some seconds. The reason is worked out on a worker.
// GUI thread.
#pragma once

#include <QFrame>
#include <optional>

#include "core/coverage/recent_motion.h"
#include "ui/models/file_worker.h"
#include "ui/models/live_run.h"

class QLabel;

namespace voxwatch::ui {

class NoTracksNote : public QFrame {
 public:
  explicit NoTracksNote(QWidget& view);

  // For a new run, or none.
  void forget();
  // With each poll. `site` is as it has been edited. A run that has ended is explained however short it was.
  void observe(const LiveRun& run, const std::shared_ptr<const Site>& site, bool ended);
  // While the view shows another moment than the newest.
  void set_held_back(bool held_back);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void explain(const LiveRun& run, const std::shared_ptr<const Site>& site);
  void place();

  QLabel* finding_;
  QLabel* advice_;
  RecentMotion motion_;
  std::optional<double> due_s_;  // the site time of the next explanation
  std::int64_t step_ = -1;
  int spell_ = 0;  // counts the times without tracks, so that a late answer is not shown for another
  bool had_tracks_ = false, asked_ = false, asking_ = false, held_back_ = false;
  FileWorker worker_;
};

}  // namespace voxwatch::ui
