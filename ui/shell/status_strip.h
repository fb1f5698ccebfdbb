// The toolbar's line of facts: the site's name at the left; tracks, time, state and back end at the right.
// It is painted, not laid out, so figures that change at every frame move nothing else. GUI thread.
#pragma once

#include <QWidget>

#include "ui/models/live_run.h"
#include "ui/models/session.h"

namespace voxwatch::ui {

struct Status {
  QString site, tracks, time, state, backend;
  QString view;  // empty unless it is paused
  QColor state_colour;
  QString detail;  // the tooltip

  friend bool operator==(const Status&, const Status&) = default;
};

// `run` is null until a site has opened.
Status status_of(const Session& session, const LiveRun* run, bool view_paused);

class StatusStrip : public QWidget {
 public:
  explicit StatusStrip(QWidget* parent = nullptr);

  const Status& status() const { return status_; }
  void set_status(const Status& status);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Status status_;
};

}  // namespace voxwatch::ui
