#include "ui/guide/check_page.h"

#include <QBoxLayout>
#include <QEvent>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QTableWidget>
#include <algorithm>
#include <cmath>

#include "ui/guide/fields.h"
#include "ui/guide/rig_view.h"
#include "ui/theme/labels.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

enum Column : std::uint8_t { kName, kVerdict, kMedian, kWorst, kAim, kFocal, kPose, kOffset };

QString figure_words(std::optional<double> figure, int decimals, const char* unit) {
  return figure ? QString::number(*figure, 'f', decimals) + unit : "–";
}

QString percent(double share) {
  return share > 0 && share < 0.01 ? "<1%" : QString("%1%").arg(qRound(100 * share));
}

}  // namespace

CheckPage::CheckPage(SiteDraft& draft)
    : draft_(draft),
      view_(new RigView),
      verdicts_(make_table("verdicts", {"Camera", "Verdict", "Residual", "95% within", "Aim within",
                                        "Focal length", "Pose from", "Clock offset, s"})),
      overlaps_(make_table("overlaps", {})),
      overlap_words_(make_paragraph("", "muted")),
      notes_(make_outcome("check_notes")) {
  verdicts_->setSelectionBehavior(QAbstractItemView::SelectRows);
  verdicts_->horizontalHeaderItem(kMedian)->setToolTip(
      "The median miss of observations that the fit was not given");
  verdicts_->horizontalHeaderItem(kOffset)->setToolTip(
      "The site time of its first frame. Double-click to change it.");
  overlaps_->setSelectionMode(QAbstractItemView::NoSelection);
  overlaps_->setFocusPolicy(Qt::NoFocus);
  overlaps_->setShowGrid(true);
  overlaps_->verticalHeader()->show();
  overlaps_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  overlaps_->verticalHeader()->setDefaultSectionSize(38);
  overlaps_->horizontalHeader()->setMinimumSectionSize(46);
  overlaps_->horizontalHeader()->setDefaultAlignment(Qt::AlignCenter);
  overlaps_->horizontalHeader()->setTextElideMode(Qt::ElideMiddle);

  auto* side = new QVBoxLayout;
  side->setSpacing(4);
  side->addWidget(make_label("Which cameras overlap", "strong"));
  side->addWidget(overlap_words_);
  side->addWidget(overlaps_, 1);
  auto* top = new QHBoxLayout;
  top->setSpacing(12);
  top->addWidget(view_, 3);
  top->addLayout(side, 2);
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins({});
  lines->setSpacing(10);
  lines->addLayout(top, 1);
  lines->addWidget(verdicts_);
  lines->addWidget(notes_);

  connect(&draft, &SiteDraft::surveyed, this, &CheckPage::refresh);
  connect(verdicts_, &QTableWidget::currentCellChanged, view_, [this](int row) { view_->choose(row); });
  connect(verdicts_, &QTableWidget::cellChanged, this, &CheckPage::take_offset);
}

void CheckPage::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) refresh();
}

void CheckPage::refresh() {
  constexpr int kMostRowsInSight = 7;
  const std::shared_ptr<const RigSurvey> rig = draft_.survey();
  if (!rig || !isVisible()) return;
  const QScopedValueRollback filling(filling_, true);
  QStringList notes;
  verdicts_->setRowCount(draft_.count());
  for (int camera = 0; camera < draft_.count(); ++camera) {
    fill_verdict(camera);
    const QString name = draft_.names()[camera];
    const QString reason = draft_.facts(camera).verdict.value_or(CameraVerdict{}).reason;
    if (std::ranges::count(rig->indices, camera) == 0) {
      notes.append(name + " will be left out: " + (reason.isEmpty() ? "it is not calibrated" : reason) + ".");
    } else if (!reason.isEmpty()) {
      notes.append(name + ": " + reason + ".");
    }
  }
  verdicts_->setFixedHeight(verdicts_->horizontalHeader()->sizeHint().height() + 4 +
                            verdicts_->verticalHeader()->defaultSectionSize() *
                                std::min(draft_.count(), kMostRowsInSight));
  tell(*notes_, (notes + draft_.notes()).join('\n'));
  std::vector<bool> troubled;
  for (const int camera : rig->indices) {
    const auto& verdict = draft_.facts(camera).verdict;
    troubled.push_back(verdict && verdict->word != "good");
  }
  view_->set_rig(rig, troubled);
  fill_overlaps(*rig);
}

void CheckPage::fill_verdict(int camera) {
  const SiteCamera& own = draft_.site().cameras[camera];
  const CameraFacts& facts = draft_.facts(camera);
  const bool calibrated = own.missing_keys().empty();
  CameraVerdict verdict = facts.verdict.value_or(CameraVerdict{.word = "not measured"});
  if (!calibrated && (verdict.solved || !facts.verdict))
    verdict = {.word = own.focal_px ? "no pose" : "no lens"};
  const QColor colour = !calibrated              ? theme().fault
                        : verdict.word == "good" ? theme().healthy
                        : facts.verdict          ? theme().warning
                                                 : theme().muted;
  const auto put = [&](Column column, const QString& text) {
    return put_cell(*verdicts_, camera, column, text, column == kOffset);
  };
  put(kName, QString::fromStdString(own.name));
  put(kVerdict, verdict.word)->setForeground(colour);
  put(kMedian, figure_words(verdict.median_px, 2, " px"));
  put(kWorst, figure_words(verdict.p95_px, 2, " px"));
  put(kAim, figure_words(verdict.aim_deg, 3, "°"));
  put(kFocal, own.focal_px ? figure_words(own.focal_px->x, 1, " px") : "–")
      ->setToolTip(facts.lens_from.isEmpty() ? "" : "From: " + facts.lens_from);
  put(kPose, facts.pose_from.isEmpty() ? "–" : facts.pose_from);
  put(kOffset, QString::number(own.clock.offset_s, 'f', 4))->setForeground(theme().accent);
}

void CheckPage::fill_overlaps(const RigSurvey& rig) {
  const int count = static_cast<int>(rig.shares.size());
  overlaps_->setRowCount(count);
  overlaps_->setColumnCount(count);
  overlaps_->setHorizontalHeaderLabels(rig.names.first(count));
  overlaps_->setVerticalHeaderLabels(rig.names.first(count));
  for (int row = 0; row < count; ++row) {
    for (int column = 0; column < count; ++column) {
      const double share = row == column ? 0 : rig.shares[row][column];
      QString text = row == column ? "" : percent(share);
      const auto seconds = draft_.shared_seconds(rig.indices[row], rig.indices[column]);
      if (seconds && row != column) text += '\n' + rounded(*seconds, 2) + " s";
      QTableWidgetItem* cell = put_cell(*overlaps_, row, column, text);
      cell->setTextAlignment(Qt::AlignCenter);
      cell->setBackground(mixed(theme().well, theme().accent, 0.35 * share));
      cell->setForeground(share > 0 ? theme().text : theme().muted);
    }
  }
  overlap_words_->setText(
      !rig.volume ? "No two of them see the same space."
      : draft_.calibrated_from_motion()
          ? "The share of the volume that both see, and for how long both saw the same object."
          : "The share of the volume that both see.");
}

void CheckPage::take_offset(int camera) {
  if (filling_) return;
  const auto offset_s = number_in(verdicts_->item(camera, kOffset)->text());
  if (offset_s && std::abs(*offset_s) <= kMaxTimeS) return draft_.set_clock_offset(camera, *offset_s);
  refresh();
  tell(*notes_, "A clock offset is a number of seconds.", true);
}

}  // namespace voxwatch::ui
