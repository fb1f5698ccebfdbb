// The command that sends a test alert by the workspace's outlets, and shows how each fared. GUI thread; the
// sending has a thread of its own.
#pragma once

#include <QAction>
#include <thread>

namespace voxwatch::ui {

class Workspace;

class TestAlertAction : public QAction {
 public:
  TestAlertAction(QWidget& panel, const Workspace& workspace);

 private:
  void send();
  void show_outcome(bool delivered, const QString& detail);

  QWidget& panel_;
  const Workspace& workspace_;
  std::jthread sender_;
};

}  // namespace voxwatch::ui
