// Puts one camera's state, rate, drops and frame age into words.
#pragma once

#include <QColor>
#include <QString>

#include "ui/models/live_run.h"

namespace voxwatch::ui {

struct FeedHealth {
  QString name;
  QString state;
  QColor state_colour;
  QString rate;  // empty while it is not known
  QString drops;
  QString age;  // of its newest frame; empty before the first
  bool ever_dropped = false;
  bool dropping = false;  // lately
  bool fresh = false;     // whether its newest frame belongs to the present step

  QString summary() const;
};

FeedHealth feed_health(const LiveRun& run, std::size_t camera);

}  // namespace voxwatch::ui
