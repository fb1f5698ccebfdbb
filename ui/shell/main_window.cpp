#include "ui/shell/main_window.h"

#include <QDockWidget>
#include <QEvent>
#include <QLayout>
#include <algorithm>

#include "ui/feeds/feed_wall.h"
#include "ui/messages/message_list.h"
#include "ui/scene/scene_view.h"
#include "ui/shell/run_toolbar.h"

namespace voxwatch::ui {
namespace {

constexpr int kPollMs = 15;

}  // namespace

MainWindow::MainWindow(Session& session)
    : session_(session),
      scene_(new SceneView(workspace_)),
      messages_(new MessageLog),
      panels_(make_panels(session, workspace_)),
      toolbar_(new RunToolbar(session, [this] { scene_->fit(); })) {
  setWindowTitle("Voxwatch");
  setContextMenuPolicy(Qt::NoContextMenu);  // Qt's own would hide the toolbar, with no way back
  addToolBar(toolbar_);
  setCentralWidget(scene_);
  for (const auto& [title, area, panel] : panels_) add_dock(title, area, panel);
  add_dock("Messages", Qt::BottomDockWidgetArea, new MessageList(*messages_));
  messages_->setParent(this);
  addAction("Quit", Qt::CTRL | Qt::Key_Q, this, &QWidget::close);

  session_.follow(workspace_);
  connect(&session_, &Session::opened, this, &MainWindow::begin_run);
  connect(&session_, &Session::phase_changed, this, [this] { stale_ = true; });
  connect(&session_, &Session::reported, this,
          [this](const Event& event) { messages_->add(event, QTime::currentTime()); });
  connect(&poll_timer_, &QTimer::timeout, this, &MainWindow::poll);
  connect(&redraw_timer_, &QTimer::timeout, this, &MainWindow::redraw_in_pace);
  clock_.start();
  poll_timer_.start(kPollMs);
  redraw_timer_.setTimerType(Qt::PreciseTimer);
  redraw_timer_.start(kPollMs);
}

QImage MainWindow::screenshot() {
  poll();
  redraw();
  return grab().toImage();
}

// Qt paints the window in this event, which is most of a frame's cost.
bool MainWindow::event(QEvent* event) {
  if (event->type() != QEvent::UpdateRequest) return QMainWindow::event(event);
  const double start_ms = now_ms();
  const bool handled = QMainWindow::event(event);
  pace_.spend(now_ms() - start_ms);
  return handled;
}

void MainWindow::add_dock(const QString& title, Qt::DockWidgetArea area, QWidget* panel) {
  auto* dock = new QDockWidget(title);
  dock->setObjectName(title);
  dock->setFeatures(QDockWidget::DockWidgetMovable);
  dock->setWidget(panel);
  addDockWidget(area, dock);
}

void MainWindow::begin_run(const EngineDescription& description) {
  const bool another_site = !run_ || run_->description().site->file != description.site->file;
  run_ = std::make_shared<LiveRun>(description);
  workspace_.begin(description);
  for (const DockedPanel& docked : panels_) docked.panel->set_run(run_);
  if (another_site) {
    // Qt takes "[*]" in a title for a placeholder, unless it is doubled.
    setWindowTitle(QString::fromStdString(site_name(session_.request()->site)).replace("[*]", "[*][*]") +
                   " – Voxwatch");
    size_docks();
  }
  scene_->set_run(run_);
  stale_ = true;
}

void MainWindow::size_docks() {
  const auto dock = [&](const char* title) { return findChild<QDockWidget*>(title); };
  const auto* feeds = dynamic_cast<FeedWall*>(dock("Feeds")->widget());
  resizeDocks({dock("Performance")}, {std::clamp(height() / 4 - 20, 160, 260)}, Qt::Vertical);
  layout()->activate();  // the wall's best width depends on the height that is left
  resizeDocks({dock("Feeds"), dock("Performance"), dock("Messages")},
              {feeds->best_width(width() * 40 / 100), width() * 2 / 3, width() / 3}, Qt::Horizontal);
  layout()->activate();
}

void MainWindow::poll() {
  session_.poll();
  if (!run_) return;
  const Snapshot* before = &run_->snapshot();
  const bool running = session_.phase() == Phase::kRunning;
  if (running) {
    run_->observe(session_.newest(), now_ms() / 1000);
  } else {
    run_->rest(session_.newest());
  }
  // While it runs, the rates change even where no snapshot comes.
  stale_ = stale_ || running || &run_->snapshot() != before;
}

void MainWindow::redraw() {
  stale_ = false;
  scene_->update();
  for (const DockedPanel& docked : panels_) {
    if (docked.panel->isVisible()) docked.panel->refresh();
  }
  toolbar_->refresh(run_.get());
}

void MainWindow::redraw_in_pace() {
  redraw_timer_.start(qRound(pace_.next_interval_ms()));
  poll();
  if (!stale_ || isMinimized()) return;
  const double start_ms = now_ms();
  redraw();
  pace_.spend(now_ms() - start_ms);
}

}  // namespace voxwatch::ui
