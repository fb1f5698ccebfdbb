// A line across the window that tells how the console stands with other machines: what it waits for, where it
// is attached and with what rights, or that it cannot see. It is hidden where there is none. GUI thread.
#pragma once

#include <QToolBar>

#include "ui/models/session.h"

class QLabel;
class QPushButton;

namespace voxwatch::ui {

class LinkStrip : public QToolBar {
 public:
  explicit LinkStrip(Session& session);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void follow_session();

  Session& session_;
  QLabel* state_;
  QLabel* detail_;
  QPushButton* leave_;
};

}  // namespace voxwatch::ui
