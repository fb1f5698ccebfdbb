// The console's window. It wires the session to the panels, and keeps two clocks: a quick one that takes the
// newest snapshot, and one that redraws every panel together, as often as that is cheap. GUI thread.
#pragma once

#include <QElapsedTimer>
#include <QMainWindow>
#include <QTimer>
#include <memory>
#include <optional>

#include "ui/models/file_worker.h"
#include "ui/models/message_log.h"
#include "ui/models/preferences.h"
#include "ui/models/redraw_pace.h"
#include "ui/models/session.h"
#include "ui/models/shown_run.h"
#include "ui/shell/commands.h"
#include "ui/shell/panel_list.h"

namespace voxwatch::ui {

class DockLayout;
class MenuBar;
class NoTracksNote;
class ReplayDesk;
class RunToolbar;
class SceneView;
class SiteFiles;
class StartPage;
class StatusBar;

class MainWindow : public QMainWindow {
 public:
  // The session must outlive the window. The preferences' theme and geometry are for the caller to apply.
  // Throws std::runtime_error where the display has no OpenGL.
  explicit MainWindow(Session& session, Preferences preferences = {});
  ~MainWindow() override;

  // Null unless a site is open.
  const LiveRun* run() const { return run_ ? run_->shown().get() : nullptr; }
  Workspace& workspace() { return workspace_; }
  ReplayDesk& replay_desk() { return *desk_; }
  // The window with the newest snapshot in it, 3D view and all.
  QImage screenshot();

 protected:
  bool event(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void build_frame();
  void connect_commands();
  void connect_session();
  void connect_replay();

  void begin_run(const EngineDescription& description);
  void follow_phase();
  void report(const Event& event);
  void note_saved(const std::filesystem::path& file, const std::filesystem::path& copy);
  void set_view_paused(bool paused);
  void update_commands();

  void note_recent(const std::filesystem::path& site);
  void note_attachment(const NetworkSettings& engine);
  void show_recent_sites();
  void store_preferences();

  void poll();
  void redraw();
  void redraw_in_pace();
  double now_ms() const { return static_cast<double>(clock_.nsecsElapsed()) / 1e6; }

  Session& session_;
  Preferences preferences_;
  Workspace workspace_;
  std::optional<ShownRun> run_;

  SceneView* scene_;  // first, as it may throw
  MessageLog* messages_;
  std::vector<DockedPanel> panels_;
  Commands commands_;
  std::unique_ptr<DockLayout> docks_;
  std::unique_ptr<SiteFiles> files_;
  std::unique_ptr<ReplayDesk> desk_;
  MenuBar* menus_ = nullptr;
  RunToolbar* toolbar_ = nullptr;
  StatusBar* status_bar_ = nullptr;
  StartPage* start_page_ = nullptr;
  NoTracksNote* no_tracks_ = nullptr;
  FileWorker preferences_writer_;

  QElapsedTimer clock_;
  QTimer poll_timer_;
  QTimer redraw_timer_;
  RedrawPace pace_;
  bool stale_ = true;  // whether the panels show less than is known
  bool may_close_ = false;
};

}  // namespace voxwatch::ui
