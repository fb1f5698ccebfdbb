#include "ui/shell/run_toolbar.h"

#include <QFileDialog>

namespace voxwatch::ui {
namespace {

QIcon icon(const QString& name) {
  return QIcon(":/icons/" + name + ".svg");
}

void describe(QAction* action, const QString& icon_name, const QString& text) {
  action->setIcon(icon(icon_name));
  action->setText(text);
  action->setToolTip(text + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
}

}  // namespace

RunToolbar::RunToolbar(Session& session, const std::function<void()>& fit_view, QWidget* parent)
    : QToolBar("Run", parent), session_(session), status_(new StatusStrip) {
  setObjectName("toolbar");
  setMovable(false);
  setIconSize({16, 16});
  setToolButtonStyle(Qt::ToolButtonTextBesideIcon);

  add_command("open", "Open", Qt::CTRL | Qt::Key_O, [this] { choose_site(); });
  pause_ = add_command("pause", "Resume", Qt::Key_Space,
                       [this] { session_.set_paused(session_.phase() != Phase::kPaused); });
  // As wide as its longer word, so that its neighbours stay under the mouse.
  widgetForAction(pause_)->setMinimumWidth(widgetForAction(pause_)->sizeHint().width());
  restart_ = add_command("restart", "Restart", Qt::CTRL | Qt::Key_R, [this] { session_.restart(); });
  add_command("fit", "Fit view", Qt::Key_F, fit_view);
  addSeparator();
  addWidget(status_);

  connect(&session_, &Session::phase_changed, this, &RunToolbar::follow_phase);
  follow_phase();
}

QAction* RunToolbar::add_command(const QString& name, const QString& text, const QKeySequence& keys,
                                 const std::function<void()>& action) {
  QAction* command = addAction(text, keys, this, action);
  command->setObjectName(name);
  describe(command, name, text);
  return command;
}

// The site that is chosen runs with the settings of the command line.
void RunToolbar::choose_site() {
  const SiteRequest present = session_.request().value_or(SiteRequest{});
  auto* dialog =
      new QFileDialog(window(), "Open a site", QFile::decodeName(present.site.parent_path().c_str()),
                      "Sites and scenarios (*.yaml *.yml);;All files (*)");
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(QFileDialog::ExistingFile);
  connect(dialog, &QFileDialog::fileSelected, this, [this, present](const QString& file) {
    session_.open({QFile::encodeName(file).toStdString(), present.settings});
  });
  dialog->open();
}

void RunToolbar::follow_phase() {
  const Phase phase = session_.phase();
  const bool paused = phase == Phase::kPaused;
  describe(pause_, paused ? "resume" : "pause", paused ? "Resume" : "Pause");
  pause_->setEnabled(paused || phase == Phase::kRunning);
  restart_->setEnabled(session_.request() && phase != Phase::kOpening);
}

}  // namespace voxwatch::ui
