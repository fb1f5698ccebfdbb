#include "ui/system/control_page.h"

#include <QPlainTextEdit>
#include <QVBoxLayout>

#include "ui/system/worker_board.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {

ControlPage::ControlPage(Workspace& workspace, QWidget* scale_chart, QWidget* drop_chart)
    : summary_(make_paragraph("")), workers_(new WorkerBoard(workspace)), decisions_(new QPlainTextEdit) {
  constexpr int kMostDecisions = 500, kChartPx = 56;
  summary_->setObjectName("control_summary");
  decisions_->setObjectName("decisions");
  decisions_->setAccessibleName("Decisions");
  decisions_->setReadOnly(true);
  decisions_->setMaximumBlockCount(kMostDecisions);
  decisions_->setPlaceholderText("No decision has been needed.");
  decisions_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  decisions_->setMinimumHeight(kChartPx);

  auto* inset = new QVBoxLayout;
  inset->setContentsMargins(10, 4, 10, 0);
  inset->setSpacing(6);
  inset->addWidget(summary_);
  inset->addWidget(workers_);
  inset->addWidget(decisions_, 1);
  auto* rows = new QVBoxLayout(this);
  rows->setContentsMargins(0, 4, 0, 4);
  rows->setSpacing(0);
  for (QWidget* chart : {scale_chart, drop_chart}) {
    chart->setMinimumHeight(kChartPx);
    rows->addWidget(chart);
  }
  rows->addLayout(inset, 1);
  clear();
}

void ControlPage::clear() {
  listed_ = 0;
  decisions_->clear();
  show_regime(nullptr);
}

void ControlPage::show_regime(const std::shared_ptr<const Regime>& regime) {
  workers_->show_regime(regime);
  if (!regime) {
    summary_->setText("Adaptive control acts in live runs.");
    return;
  }
  summary_->setText(regime->given_up.empty()
                        ? "Nothing is being given up."
                        : QString::fromStdString("Too much work: " + regime->given_up + "."));
  for (const Decision& decision : regime->decisions) {
    if (decision.number <= listed_) continue;
    listed_ = decision.number;
    decisions_->appendPlainText(QString("%1 s  ").arg(decision.time_s, 0, 'f', 1) +
                                QString::fromStdString(decision.what + ": " + decision.why));
  }
}

}  // namespace voxwatch::ui
