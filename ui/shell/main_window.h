// The console's window. It wires the session to the panels, and keeps two clocks: a quick one that takes the
// newest snapshot, and one that redraws every panel together, as often as that is cheap. GUI thread.
#pragma once

#include <QElapsedTimer>
#include <QMainWindow>
#include <QTimer>
#include <memory>

#include "ui/models/live_run.h"
#include "ui/models/message_log.h"
#include "ui/models/redraw_pace.h"
#include "ui/models/session.h"
#include "ui/shell/panel_list.h"

namespace voxwatch::ui {

class RunToolbar;
class SceneView;

class MainWindow : public QMainWindow {
 public:
  // The session must outlive the window. Throws std::runtime_error where the display has no OpenGL.
  explicit MainWindow(Session& session);

  // Null until a site has opened.
  const LiveRun* run() const { return run_.get(); }
  Workspace& workspace() { return workspace_; }
  // The window with the newest snapshot in it, 3D view and all.
  QImage screenshot();

 protected:
  bool event(QEvent* event) override;

 private:
  void add_dock(const QString& title, Qt::DockWidgetArea area, QWidget* panel);
  void begin_run(const EngineDescription& description);
  void size_docks();
  void poll();
  void redraw();
  void redraw_in_pace();
  double now_ms() const { return static_cast<double>(clock_.nsecsElapsed()) / 1e6; }

  Session& session_;
  Workspace workspace_;
  std::shared_ptr<LiveRun> run_;

  SceneView* scene_;  // first, as it may throw
  MessageLog* messages_;
  std::vector<DockedPanel> panels_;
  RunToolbar* toolbar_;

  QElapsedTimer clock_;
  QTimer poll_timer_;
  QTimer redraw_timer_;
  RedrawPace pace_;
  bool stale_ = true;  // whether the panels show less than is known
};

}  // namespace voxwatch::ui
