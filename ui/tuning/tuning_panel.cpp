#include "ui/tuning/tuning_panel.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>
#include <algorithm>

#include "ui/theme/labels.h"
#include "ui/tuning/knob_list.h"
#include "ui/tuning/preset_bar.h"

namespace voxwatch::ui {

TuningPanel::TuningPanel(Session& session, Workspace& workspace)
    : session_(session),
      workspace_(workspace),
      search_(new QLineEdit),
      filter_(new QComboBox),
      waiting_(make_paragraph("")),
      list_(new KnobList(workspace)) {
  setObjectName("tuning");
  setMinimumWidth(290);
  setEnabled(false);
  search_->setObjectName("knob_search");
  search_->setPlaceholderText("Search settings");
  search_->setClearButtonEnabled(true);
  search_->setAcceptDrops(false);
  filter_->setObjectName("knob_filter");
  filter_->setToolTip("Compare with the preset, or with the site as it was last saved");
  filter_->addItems({"All", "Off preset (00)", "Unsaved (00)"});  // in KnobFilter's order, at their widest
  filter_->setMinimumWidth(filter_->sizeHint().width());
  const auto filter = [this] {
    list_->set_filter(search_->text(), static_cast<KnobFilter>(filter_->currentIndex()));
  };
  connect(search_, &QLineEdit::textChanged, this, filter);
  connect(filter_, &QComboBox::currentIndexChanged, this, filter);

  auto* presets = new PresetBar(workspace);
  addActions(presets->actions());
  auto* finding = new QHBoxLayout;
  finding->addWidget(search_, 1);
  finding->addWidget(filter_);
  auto* head = new QVBoxLayout;
  head->setContentsMargins(10, 6, 8, 2);
  head->setSpacing(6);
  QLabel* rights = make_paragraph("", "accent");
  rights->setObjectName("tuning_rights");
  rights->hide();
  connect(&workspace_, &Workspace::draft_changed, this, [this, rights] {
    rights->setVisible(workspace_.is_remote());
    rights->setText(workspace_.is_locked() ? "Read-only. " + workspace_.lock()
                                           : "Changes last until the engine restarts. Knobs that need a "
                                             "restart are set on its own machine.");
  });
  head->addWidget(rights);
  head->addWidget(presets);
  head->addLayout(finding);
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(0, 0, 0, 0);
  lines->setSpacing(2);
  lines->addLayout(head);
  lines->addWidget(list_, 1);
  lines->addWidget(make_restart_notice(session));  // underneath, so that it moves no row

  connect(&workspace_, &Workspace::draft_changed, this, &TuningPanel::show_state);
  show_state();
}

QWidget* TuningPanel::make_restart_notice(Session& session) {
  auto* notice = new QFrame;
  notice->setObjectName("restart_notice");
  auto* restart = new QPushButton("Restart");
  restart->setToolTip("Start again, with every change that you have made");
  connect(restart, &QPushButton::clicked, &session, &Session::restart);
  auto* line = new QHBoxLayout(notice);
  line->setContentsMargins(10, 5, 8, 5);
  line->addWidget(waiting_, 1);
  line->addWidget(restart);
  return notice;
}

void TuningPanel::set_run(std::shared_ptr<const LiveRun> run) {
  running_ = run->description().settings;
  setEnabled(true);
  show_state();
}

void TuningPanel::show_state() {
  const Settings& settings = workspace_.settings();
  if (session_.shows_recording()) running_ = settings;  // it is tracked again from the start
  list_->show_state(running_);
  filter_->setItemText(
      1, QString("Off preset (%1)").arg(differing_knobs(settings, workspace_.preset().values).size()));
  filter_->setItemText(
      2, QString("Unsaved (%1)").arg(differing_knobs(settings, workspace_.saved().settings).size()));
  const auto waiting = std::ranges::count_if(differing_knobs(settings, running_), &Knob::needs_restart);
  waiting_->setText(waiting == 1 ? "1 change waits for a restart."
                                 : QString("%1 changes wait for a restart.").arg(waiting));
  waiting_->parentWidget()->setHidden(waiting == 0);
}

}  // namespace voxwatch::ui
