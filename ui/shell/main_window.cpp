#include "ui/shell/main_window.h"

#include <QCloseEvent>
#include <QDir>
#include <QDockWidget>
#include <QMimeData>
#include <algorithm>
#include <utility>

#include "core/simulation/scenario_file.h"
#include "ui/alerts/alerts_panel.h"
#include "ui/messages/message_list.h"
#include "ui/scene/scene_view.h"
#include "ui/shell/command_state.h"
#include "ui/shell/dock_layout.h"
#include "ui/shell/link_strip.h"
#include "ui/shell/menu_bar.h"
#include "ui/shell/no_tracks_note.h"
#include "ui/shell/replay_desk.h"
#include "ui/shell/run_toolbar.h"
#include "ui/shell/site_files.h"
#include "ui/shell/start_page.h"
#include "ui/shell/status_bar.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr int kPollMs = 15;

// Empty unless it is one file of this machine.
QString file_in(const QMimeData& dragged) {
  return dragged.urls().size() == 1 ? dragged.urls().front().toLocalFile() : QString();
}

}  // namespace

MainWindow::MainWindow(Session& session, Preferences preferences)
    : session_(session),
      preferences_(std::move(preferences)),
      scene_(new SceneView(workspace_)),
      messages_(new MessageLog),
      panels_(make_panels(session, workspace_)),
      commands_(make_commands(*this)),
      docks_(std::make_unique<DockLayout>(*this)),
      files_(std::make_unique<SiteFiles>(
          *this, session, workspace_,
          [this](const auto& file, const auto& copy) { note_saved(file, copy); })) {
  build_frame();
  connect_commands();
  connect_session();
  connect_replay();
  show_recent_sites();
  if (!preferences_.attach_address.isEmpty()) {
    files_->offer_engine({.endpoint = preferences_.attach_address.toStdString(),
                          .certificate = to_path(preferences_.attach_certificate)});
  }
  follow_phase();

  connect(&poll_timer_, &QTimer::timeout, this, &MainWindow::poll);
  connect(&redraw_timer_, &QTimer::timeout, this, &MainWindow::redraw_in_pace);
  clock_.start();
  poll_timer_.start(kPollMs);
  redraw_timer_.setTimerType(Qt::PreciseTimer);
  redraw_timer_.start(kPollMs);
}

// Qt would destroy the panels after the workspace to which they refer.
MainWindow::~MainWindow() {
  store_preferences();
  disconnect(&session_, nullptr, this, nullptr);
  disconnect(&workspace_, nullptr, nullptr, nullptr);
  desk_.reset();
  const std::vector<QDockWidget*> docks = docks_->docks();
  docks_.reset();
  hide();
  delete start_page_;
  for (const QDockWidget* dock : docks) delete dock->widget();
  delete scene_;
}

void MainWindow::build_frame() {
  setContextMenuPolicy(Qt::NoContextMenu);  // Qt's own would hide the toolbar, with no way back
  setAcceptDrops(true);
  setCentralWidget(scene_);
  no_tracks_ = new NoTracksNote(*scene_);
  for (const auto& [title, area, panel] : panels_) docks_->add(title, area, panel);
  docks_->add("Messages", Qt::BottomDockWidgetArea, new MessageList(*messages_));
  messages_->setParent(this);

  QAction* fit_view = scene_->addAction("Fit view", Qt::Key_F, scene_, &SceneView::fit);
  fit_view->setToolTip("Show the whole site in the 3D view (F)");
  toolbar_ = new RunToolbar(commands_, fit_view, [this] {
    if (run_) start_page_->hide();
    docks_->reveal("Alerts");
  });
  connect(findChild<AlertsPanel*>(), &AlertsPanel::open_count_changed, toolbar_,
          &RunToolbar::set_open_alerts);
  connect(findChild<AlertsPanel*>(), &AlertsPanel::gravity_known, toolbar_, &RunToolbar::set_critical);
  addToolBar(toolbar_);
  menus_ = new MenuBar(commands_, *scene_, docks_->docks());
  setMenuBar(menus_);
  status_bar_ = new StatusBar;
  setStatusBar(status_bar_);
  docks_->restore(preferences_);
  addToolBarBreak();
  addToolBar(new LinkStrip(session_));
  desk_ = std::make_unique<ReplayDesk>(*this, session_, workspace_, commands_, *scene_);
  start_page_ = new StartPage(*this, *files_);

  (docks_->layout() == Layout::kEngineer ? commands_.engineer_layout : commands_.operator_layout)
      ->setChecked(true);
  (theme_name() == ThemeName::kLight ? commands_.light : commands_.dark)->setChecked(true);
  commands_.lock->setChecked(docks_->locked());
}

void MainWindow::connect_commands() {
  const auto on = [this](const QAction* command, auto act) {
    connect(command, &QAction::triggered, this, act);
  };
  const auto on_preference = [&](const QAction* command, auto act) {
    on(command, act);
    on(command, &MainWindow::store_preferences);
  };
  on(commands_.start, [this] { start_page_->setVisible(!run_ || start_page_->isHidden()); });
  on(commands_.new_site, [this] { files_->start_guide(); });
  on(commands_.open, [this] { files_->choose_and_open(); });
  on(commands_.open_recording, [this] { files_->choose_recording(); });
  on(commands_.save, [this] { files_->save(); });
  on(commands_.save_as, [this] { files_->save_as(); });
  on(commands_.reload, [this] { files_->reload(); });
  on(commands_.close, [this] { files_->close(); });
  on(commands_.attach, [this] { files_->choose_and_attach(); });
  on(commands_.detach, [this] { files_->close(); });
  on(commands_.quit, [this] { close(); });
  on(commands_.undo, [this] { desk_->undo_order().undo(); });
  on(commands_.redo, [this] { desk_->undo_order().redo(); });
  on(commands_.pause, &MainWindow::set_view_paused);
  on(commands_.hold, [this](bool held) { session_.set_paused(held); });
  on(commands_.restart, [this] { session_.restart(); });
  on(commands_.full_screen, [this] { setWindowState(windowState() ^ Qt::WindowFullScreen); });
  on_preference(commands_.operator_layout, [this] { docks_->arrange(Layout::kOperator); });
  on_preference(commands_.engineer_layout, [this] { docks_->arrange(Layout::kEngineer); });
  on_preference(commands_.lock, [this](bool locked) { docks_->set_locked(locked); });
  on_preference(commands_.dark, [] { set_theme(ThemeName::kDark); });
  on_preference(commands_.light, [] { set_theme(ThemeName::kLight); });
}

void MainWindow::connect_session() {
  session_.follow(workspace_);
  connect(&session_, &Session::opened, this, &MainWindow::begin_run);
  connect(&session_, &Session::phase_changed, this, &MainWindow::follow_phase);
  connect(&session_, &Session::reported, this, &MainWindow::report);
  connect(&workspace_, &Workspace::settings_edited, this, [this] {
    if (run_) run_->live().retune(workspace_.settings());
  });
  connect(&workspace_, &Workspace::site_edited, this, [this] {
    if (run_) run_->live().revise(*workspace_.site());
  });
  for (const auto signal : {&Workspace::draft_changed, &Workspace::track_chosen, &Workspace::camera_chosen}) {
    connect(&workspace_, signal, this, [this] { stale_ = true; });
  }
  connect(&workspace_, &Workspace::draft_changed, this, &MainWindow::update_commands);
  // A panel that comes to the front has missed the redraws since it was last there.
  for (const QDockWidget* dock : docks_->docks()) {
    connect(dock, &QDockWidget::visibilityChanged, docks_.get(), [this] { stale_ = true; });
  }
}

void MainWindow::connect_replay() {
  connect(desk_.get(), &ReplayDesk::reported, this, &MainWindow::report);
  connect(desk_.get(), &ReplayDesk::changed, this, [this, had_timeline = false]() mutable {
    if (std::exchange(had_timeline, desk_->replay().is_open()) != desk_->replay().is_open()) docks_->fit();
    if (run_) run_->show_stored(desk_->replay().moment());
    update_commands();
    stale_ = true;
  });
}

QImage MainWindow::screenshot() {
  poll();
  redraw();
  return grab().toImage();
}

// Qt paints the window in this event, which is most of a frame's cost.
bool MainWindow::event(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) stale_ = true;
  if (event->type() != QEvent::UpdateRequest) return QMainWindow::event(event);
  const double start_ms = now_ms();
  const bool handled = QMainWindow::event(event);
  pace_.spend(now_ms() - start_ms);
  return handled;
}

void MainWindow::resizeEvent(QResizeEvent*) {
  if (docks_) docks_->fit();
}

void MainWindow::closeEvent(QCloseEvent* event) {
  if (!files_->close_guide()) return event->ignore();
  files_->commit_typing();
  if (std::exchange(may_close_, false) || !isWindowModified()) return;
  event->ignore();
  files_->settle_changes([this] {
    may_close_ = true;
    close();
  });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
  if (file_in(*event->mimeData()).isEmpty()) return;
  event->setDropAction(Qt::CopyAction);  // after a move, its source would delete the file
  event->accept();
}

void MainWindow::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  files_->open(to_path(file_in(*event->mimeData())));
}

void MainWindow::begin_run(const EngineDescription& description) {
  const SiteRequest& request = *session_.request();
  desk_->end_run();
  set_view_paused(false);
  run_.emplace(description);
  no_tracks_->forget();
  if (request.edited) {
    workspace_.begin_again();
    run_->live().retune(workspace_.settings());
  } else if (request.attach) {
    workspace_.begin(description, {"as it was started", description.settings});
  } else {
    workspace_.begin(description, built_in_preset(request.settings.preset));
  }
  for (const DockedPanel& docked : panels_) docked.panel->set_run(run_->shown());
  if (!request.edited) {
    start_page_->set_failure("");
    start_page_->hide();
    docks_->fit();
    request.attach ? note_attachment(*request.attach) : note_recent(request.site);
  }
  scene_->set_run(run_->shown());
  desk_->begin_run();
  stale_ = true;
}

void MainWindow::follow_phase() {
  if (!session_.request()) {
    desk_->end_run();
    set_view_paused(false);
    run_.reset();
    no_tracks_->forget();
    start_page_->setVisible(session_.phase() != Phase::kOpening);
  }
  update_commands();
  stale_ = true;
}

void MainWindow::report(const Event& event) {
  if (event.kind == EventKind::kAlert) return;
  messages_->add(event, QTime::currentTime());
  status_bar_->tell(QString::fromStdString(event.text));
  if (event.kind != EventKind::kFault) return;
  docks_->reveal("Messages");
  if (!run_ || start_page_->isVisible()) start_page_->set_failure(QString::fromStdString(event.text));
}

void MainWindow::note_saved(const std::filesystem::path& file, const std::filesystem::path& copy) {
  std::string text = "Saved " + file.string();
  if (!copy.empty()) text += "; the earlier file, with any comments, is kept as " + copy.filename().string();
  report({EventKind::kNotice, text});
  note_recent(file);
  stale_ = true;
}

void MainWindow::set_view_paused(bool paused) {
  if (run_) run_->set_paused(paused);
  update_commands();
  stale_ = true;
}

void MainWindow::update_commands() {
  const bool open = run_ && session_.request();
  const WindowState state{.open = open,
                          .own_site = open && !session_.shows_recording() && !session_.is_attached(),
                          .view_paused = run_ && run_->paused(),
                          .replaying = desk_->replay().active(),
                          .can_hold = open && run()->description().last_time_s && !workspace_.is_locked(),
                          .can_undo = open && desk_->undo_order().can_undo(),
                          .can_redo = open && desk_->undo_order().can_redo()};
  // A new run would take away what the user is looking at.
  session_.set_repeat_held(state.view_paused || desk_->replay().is_open());
  enable_commands(commands_, session_, state);
  start_page_->set_site_open(open);

  // Qt takes "[*]" in a title for the place of its mark, unless it is doubled.
  const QString site = open ? to_text(site_name(session_.request()->site)).replace("[*]", "[*][*]") : "";
  setWindowTitle(open ? site + "[*] – Voxwatch" : "Voxwatch[*]");
  setWindowModified(state.own_site && workspace_.has_unsaved_changes());
}

void MainWindow::note_attachment(const NetworkSettings& engine) {
  files_->offer_engine(engine);
  preferences_.attach_address = QString::fromStdString(engine.endpoint);
  preferences_.attach_certificate =
      engine.certificate.empty() ? "" : QDir::current().absoluteFilePath(to_text(engine.certificate));
  store_preferences();
}

void MainWindow::note_recent(const std::filesystem::path& site) {
  if (site.native().starts_with(kBuiltInScenarioPrefix)) return;
  preferences_.note_recent(QDir::cleanPath(QDir::current().absoluteFilePath(to_text(site))));
  show_recent_sites();
  store_preferences();
}

void MainWindow::show_recent_sites() {
  start_page_->set_recent_sites(preferences_.recent_sites);
  menus_->set_recent_sites(preferences_.recent_sites,
                           [this](const QString& site) { files_->open(to_path(site)); });
}

void MainWindow::store_preferences() {
  if (preferences_.file.isEmpty()) return;
  docks_->store(preferences_);
  preferences_.light = theme_name() == ThemeName::kLight;
  preferences_.geometry = saveGeometry();
  preferences_writer_.run(
      [preferences = preferences_] {
        write_preferences(preferences);
        return nullptr;
      },
      [this](const std::string& reason) { report({EventKind::kNotice, reason}); });
}

void MainWindow::poll() {
  session_.poll();
  if (!run_) return;
  LiveRun& live = run_->live();
  const Snapshot* before = &live.snapshot();
  const bool running = session_.phase() == Phase::kRunning;
  if (running) {
    live.observe(session_.newest(), now_ms() / 1000);
  } else {
    live.rest(session_.newest());
  }
  if (session_.phase() == Phase::kCutOff) {
    no_tracks_->forget();
  } else if (!session_.shows_recording()) {
    no_tracks_->observe(live, workspace_.site(), session_.phase() == Phase::kFinished);
  }
  // While it runs, the rates change even where no snapshot comes.
  stale_ = stale_ || running || &live.snapshot() != before;
}

void MainWindow::redraw() {
  stale_ = false;
  toolbar_->set_status(status_of(session_, run(), run_ && run_->paused()));
  status_bar_->refresh(run(), scene_->drawing_path());
  desk_->refresh(run_ && run_->paused());
  if (start_page_->isVisible()) return;
  scene_->refresh();
  no_tracks_->set_held_back(run_ && (run_->paused() || run()->moment()));
  for (const DockedPanel& docked : panels_) {
    // Qt keeps a tab that is not in front visible, outside the window.
    if (!docked.panel->visibleRegion().isEmpty()) docked.panel->refresh();
  }
}

void MainWindow::redraw_in_pace() {
  redraw_timer_.start(qRound(pace_.next_interval_ms()));
  poll();
  desk_->replay().advance();
  if (isMinimized()) return;
  const double start_ms = now_ms();
  if (stale_) {
    redraw();
  } else {
    status_bar_->refresh(run(), scene_->drawing_path());
  }
  pace_.spend(now_ms() - start_ms);
}

}  // namespace voxwatch::ui
