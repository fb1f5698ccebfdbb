#include "ui/alerts/alerts_panel.h"

#include <QAction>
#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QSortFilterProxyModel>
#include <QSystemTrayIcon>
#include <QToolBar>
#include <QTreeView>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/alerts/alert_list.h"
#include "ui/alerts/test_action.h"

namespace voxwatch::ui {

class AlertFilter : public QSortFilterProxyModel {
 public:
  explicit AlertFilter(AlertList& list) : QSortFilterProxyModel(&list), list_(list) { setSourceModel(&list); }

  void show_history(bool shown) {
    history_ = shown;
    invalidate();
  }

 protected:
  bool filterAcceptsRow(int row, const QModelIndex& /*parent*/) const override {
    return history_ || list_.entries()[row].needs_attention();
  }

 private:
  const AlertList& list_;
  bool history_ = false;
};

AlertsPanel::AlertsPanel(Session& session, Workspace& workspace)
    : workspace_(workspace),
      list_(new AlertList(this)),
      shown_(new AlertFilter(*list_)),
      view_(new QTreeView),
      summary_(new QLabel) {
  setObjectName("alerts");
  setMinimumWidth(380);  // any narrower hides the last button, and most of each text
  make_actions();
  make_view();
  lay_out();
  connect(&session, &Session::reported, this, &AlertsPanel::report);
  connect(&session, &Session::phase_changed, this, [this, &session] {
    const Phase phase = session.phase();
    if (phase == Phase::kRunning || phase == Phase::kPaused || phase == Phase::kCutOff) return;
    list_->end_run();
    summarise();
  });
  connect(&workspace, &Workspace::draft_changed, this,
          [this] { correct_->setEnabled(!workspace_.is_locked()); });
  clock_.start();
  alarm_timer_.callOnTimeout(this, &AlertsPanel::alarm_if_due);
  alarm_timer_.start(1000);
  summarise();
}

void AlertsPanel::set_run(std::shared_ptr<const LiveRun> /*run*/) {
  if (std::exchange(recalling_, false)) list_->recall({}, 0);
  list_->begin_run();
  summarise();
}

void AlertsPanel::recall(std::span<const AlertSpan> alerts, double time_s) {
  recalling_ = true;
  list_->recall(alerts, time_s);
  summarise();
}

void AlertsPanel::make_actions() {
  const auto add = [this](const char* name, const QString& text, const QString& button, const QString& help) {
    QAction* action = addAction(text);
    action->setObjectName(name);
    action->setIconText(button);
    action->setToolTip(help);
    return action;
  };
  correct_ = add("correct_camera", "&Correct the camera", "Correct",
                 "Give the camera the rotation or clock that its alert has measured. It can be undone");
  connect(correct_, &QAction::triggered, this, &AlertsPanel::correct_cameras);
  acknowledge_ =
      add("acknowledge", "&Acknowledge", "Acknowledge", "Mark the selected alerts as seen (Ctrl+K)");
  acknowledge_all_ =
      add("acknowledge_all", "Acknowledge a&ll", "All", "Mark all alerts as seen (Ctrl+Shift+K)");
  QAction* history =
      add("alert_history", "Show &history", "History", "Also list those that are over and seen");
  QAction* mute = add("mute", "&Mute", "Mute", "No sound and no desktop notice");
  snooze_ =
      add("snooze", "&Snooze for 10 minutes", "Snooze", "No sound and no desktop notice for 10 minutes");
  addAction(new TestAlertAction(*this, workspace_));
  acknowledge_->setShortcut(Qt::CTRL | Qt::Key_K);
  acknowledge_all_->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
  for (QAction* action : {history, mute, snooze_}) action->setCheckable(true);

  connect(acknowledge_, &QAction::triggered, this, &AlertsPanel::acknowledge_selected);
  connect(acknowledge_all_, &QAction::triggered, this, &AlertsPanel::acknowledge_all);
  connect(history, &QAction::toggled, this, [this](bool shown) { shown_->show_history(shown); });
  connect(mute, &QAction::toggled, this, [this](bool muted) { pace_.set_muted(muted); });
  connect(snooze_, &QAction::triggered, this, [this](bool snoozed) {
    pace_.set_snoozed(snoozed, now_s());
    alarm_if_due();
  });
}

void AlertsPanel::make_view() {
  view_->setObjectName("alert_list");
  view_->setModel(shown_);
  view_->setHeaderHidden(true);
  view_->setRootIsDecorated(false);
  view_->setUniformRowHeights(true);
  view_->setAllColumnsShowFocus(true);
  view_->setFrameShape(QFrame::NoFrame);
  view_->setSelectionMode(QAbstractItemView::ExtendedSelection);
  view_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  view_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  for (int column = 0; const char* widest : {"00:00:00", "Warning", "Open ✓"})
    view_->setColumnWidth(column++, fontMetrics().horizontalAdvance(widest) + 10);
  view_->header()->setSectionResizeMode(AlertList::kText, QHeaderView::Stretch);
  connect(view_, &QTreeView::clicked, this, &AlertsPanel::go_to);
  connect(view_, &QTreeView::activated, this, &AlertsPanel::go_to);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this] { acknowledge_->setEnabled(view_->selectionModel()->hasSelection()); });
  acknowledge_->setEnabled(false);
}

void AlertsPanel::lay_out() {
  auto* buttons = new QToolBar;
  buttons->setObjectName("alert_buttons");
  buttons->setStyleSheet("QToolBar { border: none; padding: 0; } QToolButton { padding: 2px 3px; }");
  buttons->addActions(actions());
  summary_->setObjectName("alert_summary");
  summary_->setIndent(4);
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* top = new QHBoxLayout;
  top->addWidget(summary_, 1);
  top->addWidget(buttons);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 2, 6, 4);
  layout->setSpacing(2);
  layout->addLayout(top);
  layout->addWidget(view_, 1);
}

void AlertsPanel::report(const Event& event) {
  if (!event.alert) return;
  const bool became_critical = list_->report(*event.alert);
  summarise();
  if (!became_critical) return;
  pace_.note_new_alert();
  alarm_if_due();
}

void AlertsPanel::go_to(const QModelIndex& shown) {
  const AlertEntry& entry = list_->entries()[shown_->mapToSource(shown).row()];
  if (!entry.of_this_run) return;
  if (entry.alert.track) workspace_.choose_track(entry.alert.track);
  if (entry.alert.camera) workspace_.choose_camera(entry.alert.camera);
}

void AlertsPanel::acknowledge(int row) {
  const AlertEntry& entry = list_->entries()[row];
  if (entry.of_this_run && !entry.acknowledged) Q_EMIT acknowledged(entry.alert.id);
  list_->acknowledge(row);
}

void AlertsPanel::acknowledge_selected() {
  // Mapped first, as a row may leave the view once it is acknowledged.
  for (const QItemSelectionRange& rows : shown_->mapSelectionToSource(view_->selectionModel()->selection())) {
    for (int row = rows.top(); row <= rows.bottom(); ++row) acknowledge(row);
  }
  summarise();
}

void AlertsPanel::acknowledge_all() {
  for (int row = 0; row < list_->rowCount(); ++row) acknowledge(row);
  summarise();
}

void AlertsPanel::correct_cameras() {
  for (const AlertEntry& entry : list_->entries()) {
    const Alert& alert = entry.alert;
    if (alert.open && alert.camera && alert.correction)
      workspace_.correct_camera(*alert.camera, *alert.correction);
  }
}

void AlertsPanel::summarise() {
  const auto& entries = list_->entries();
  correct_->setVisible(!recalling_ && std::ranges::any_of(entries, [](const AlertEntry& one) {
    return one.alert.open && one.alert.correction;
  }));
  const auto open = std::ranges::count_if(entries, [](const AlertEntry& entry) { return entry.alert.open; });
  summary_->setText(open == 0 ? "None open" : QString("%1 open").arg(open));
  acknowledge_all_->setEnabled(!std::ranges::all_of(entries, &AlertEntry::acknowledged));
  if (std::exchange(open_count_, static_cast<int>(open)) != open) Q_EMIT open_count_changed(open_count_);
  Q_EMIT gravity_known(std::ranges::any_of(list_->entries(), [](const AlertEntry& entry) {
    return entry.alert.open && entry.alert.level == AlertLevel::kCritical;
  }));
}

void AlertsPanel::alarm_if_due() {
  const double snooze_s = pace_.snooze_left_s(now_s());
  snooze_->setChecked(snooze_s > 0);
  snooze_->setIconText(snooze_s > 0 ? QString("%1 min").arg(std::ceil(snooze_s / 60)) : "Snooze");

  const auto unseen = [this](const AlertEntry& entry) {
    return !recalling_ && !entry.acknowledged && entry.alert.level == AlertLevel::kCritical;
  };
  const auto& entries = list_->entries();
  auto cause =
      std::ranges::find_if(entries, [&](const AlertEntry& one) { return unseen(one) && one.alert.open; });
  if (!pace_.due(now_s(), cause != entries.end())) return;
  if (cause == entries.end()) cause = std::ranges::find_if(entries, unseen);  // it was over before its turn
  if (cause != entries.end()) call_operator(QString::fromStdString(cause->alert.text));
}

void AlertsPanel::call_operator(const QString& text) {
  QApplication::beep();
  QApplication::alert(window());
  if (tray_ == nullptr && QSystemTrayIcon::isSystemTrayAvailable()) {
    tray_ = new QSystemTrayIcon(QApplication::windowIcon(), this);
    tray_->show();
  }
  // A desktop may take the body of a notice for markup, but never its title.
  if (tray_ != nullptr) tray_->showMessage(text, "Critical alert in Voxwatch", QSystemTrayIcon::Critical);
  Q_EMIT alarmed(text);
}

}  // namespace voxwatch::ui
