#include "ui/tracks/tracks_panel.h"

#include <QAction>
#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QScopedValueRollback>
#include <QScrollArea>
#include <QSplitter>
#include <QTableView>
#include <utility>

#include "ui/models/workspace.h"
#include "ui/tracks/evidence_view.h"

namespace voxwatch::ui {
namespace {

constexpr int kTickMs = 200;  // figures that change any faster cannot be read

QTableView* make_view(QAbstractItemModel& model) {
  auto* view = new QTableView;
  view->setObjectName("track_table");
  view->setModel(&model);
  view->setSelectionBehavior(QAbstractItemView::SelectRows);
  view->setSelectionMode(QAbstractItemView::SingleSelection);
  view->setTabKeyNavigation(false);
  view->setAutoScroll(false);  // or it would jump whenever a track ends
  view->setShowGrid(false);
  view->setWordWrap(false);
  view->setFrameShape(QFrame::NoFrame);
  view->setIconSize({9, 9});
  view->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  view->verticalHeader()->hide();
  view->verticalHeader()->setMinimumSectionSize(20);
  view->verticalHeader()->setDefaultSectionSize(20);
  QHeaderView* header = view->horizontalHeader();
  header->setSectionResizeMode(QHeaderView::Stretch);
  header->setMinimumSectionSize(36);
  header->setHighlightSections(false);
  header->setDefaultAlignment(Qt::AlignRight | Qt::AlignTop);
  header->setStyleSheet(
      "QHeaderView { font-size: 11px; }"
      "QHeaderView::section { background: palette(window); color: palette(placeholder-text); border: none;"
      "  border-bottom: 1px solid palette(mid); padding: 1px 3px 1px 0; }");
  view->setSortingEnabled(true);
  view->sortByColumn(TrackTable::kId, Qt::AscendingOrder);
  header->setSortIndicatorShown(false);  // it would cover a narrow heading; the filter gives an arrow
  QObject::connect(header, &QHeaderView::sortIndicatorChanged, header,
                   [header] { header->viewport()->update(); });
  view->setMinimumHeight(92);
  return view;
}

// The ids of split tracks have ten digits, which an even share of the width does not hold.
void fit_id_column(QTableView& view, std::uint32_t highest_id) {
  constexpr int kSwatchPx = 28;
  QHeaderView& header = *view.horizontalHeader();
  const int needed_px = view.fontMetrics().horizontalAdvance(QString::number(highest_id)) + kSwatchPx;
  const auto mode = needed_px > header.width() / header.count() ? QHeaderView::Fixed : QHeaderView::Stretch;
  if (header.sectionResizeMode(TrackTable::kId) != mode) {
    for (const int column : {TrackTable::kId, TrackTable::kCameras})
      header.setSectionResizeMode(column, mode);
  }
  if (mode == QHeaderView::Stretch) return;
  header.resizeSection(TrackTable::kId, needed_px);
  header.resizeSection(TrackTable::kCameras,
                       header.sectionSizeHint(TrackTable::kCameras));  // the widest heading
}

QLabel* make_note(const char* name) {
  auto* label = new QLabel;
  label->setObjectName(name);
  label->setTextFormat(Qt::PlainText);
  label->setForegroundRole(QPalette::PlaceholderText);
  return label;
}

}  // namespace

TracksPanel::TracksPanel(Workspace& workspace, QWidget* parent)
    : Panel(parent),
      workspace_(workspace),
      terms_(new QLineEdit),
      count_(make_note("track_count")),
      unknown_terms_(make_note("unknown_terms")),
      view_(make_view(filter_)),
      evidence_(new EvidenceView(workspace)) {
  setObjectName("tracks");
  setMinimumWidth(280);
  terms_->setObjectName("track_filter");
  terms_->setPlaceholderText("Filter, such as height > 40");
  terms_->setToolTip("Ids: 12 15\nFigures: height > 40, speed <= 8, cameras = 2\nStates: measured, coasting");
  terms_->setClearButtonEnabled(true);
  terms_->setFocusPolicy(Qt::ClickFocus);  // unasked, it must not swallow the window's keys
  unknown_terms_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  unknown_terms_->setIndent(8);
  lay_out();
  add_commands();
  apply_filter();

  connect(terms_, &QLineEdit::textChanged, this, &TracksPanel::apply_filter);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          &TracksPanel::choose_selected);
  connect(&workspace, &Workspace::track_chosen, this, &TracksPanel::follow_chosen_track);
  connect(&timer_, &QTimer::timeout, this, &TracksPanel::tick);
}

void TracksPanel::set_run(std::shared_ptr<const LiveRun> run) {
  run_ = std::move(run);
  history_ = {};
  fill_table();
  show_evidence();
  timer_.start(kTickMs);
}

void TracksPanel::refresh() {
  if (!run_) return;
  if (!table_.has_the_tracks_of(run_->snapshot().fusion)) fill_table();
  if (workspace_.chosen_track()) show_evidence();
}

void TracksPanel::keyPressEvent(QKeyEvent* event) {
  if (event->key() != Qt::Key_Escape) return Panel::keyPressEvent(event);
  if (terms_->hasFocus()) {
    terms_->clear();
    view_->setFocus();
  } else {
    workspace_.choose_track(std::nullopt);
  }
}

void TracksPanel::lay_out() {
  auto* line = new QHBoxLayout;
  line->setContentsMargins(8, 4, 8, 0);
  line->setSpacing(8);
  line->addWidget(terms_, 1);
  line->addWidget(count_);

  auto* scroll = new QScrollArea;
  scroll->setWidget(evidence_);
  scroll->setWidgetResizable(true);
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  // Were it to come and go, the crops would change their size, and could call it back.
  scroll->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
  auto* halves = new QSplitter(Qt::Vertical);
  halves->addWidget(view_);
  halves->addWidget(scroll);
  // With no track chosen there is only a hint to show, so the table takes the room.
  const QList<int> for_table{8500, 1500};
  halves->setSizes(for_table);
  connect(&workspace_, &Workspace::track_chosen, halves,
          [this, halves, for_table, had_one = false]() mutable {
            const bool has_one = workspace_.chosen_track().has_value();
            if (std::exchange(had_one, has_one) != has_one)
              halves->setSizes(has_one ? QList<int>{3700, 6300} : for_table);
          });

  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(4);
  column->addLayout(line);
  column->addWidget(unknown_terms_);
  column->addWidget(halves, 1);
}

void TracksPanel::add_commands() {
  addAction("Filter the tracks", this, [this] {
    // Its dock may be closed, or behind another.
    if (QWidget* dock = parentWidget()) {
      dock->show();
      dock->raise();
    }
    terms_->setFocus();
    terms_->selectAll();
  });
  QAction* let_go = addAction("Choose no track", this, [this] { workspace_.choose_track(std::nullopt); });
  let_go->setEnabled(false);
  connect(&workspace_, &Workspace::track_chosen, let_go,
          [this, let_go] { let_go->setEnabled(workspace_.chosen_track().has_value()); });
}

const TrackHistory& TracksPanel::history() {
  const std::shared_ptr<const Moment>& moment = run_->moment();
  if (std::exchange(recalled_at_, moment) != moment && moment) recalled_ = TrackHistory(*moment);
  if (moment) return recalled_;
  history_.add(run_->snapshot().fusion);
  return history_;
}

// The history grows even while the panel is hidden.
void TracksPanel::tick() {
  if (isVisible()) {
    fill_table();
  } else if (!run_->moment()) {
    history();
  }
}

void TracksPanel::fill_table() {
  const QScopedValueRollback changing(rows_changing_, true);
  table_.show(run_->snapshot().fusion, history());
  fit_id_column(*view_, table_.rowCount() > 0 ? table_.row(table_.rowCount() - 1).id : 0);
  select_chosen();
  show_count();
}

void TracksPanel::apply_filter() {
  const QScopedValueRollback changing(rows_changing_, true);
  const QStringList unknown = filter_.set_terms(terms_->text());
  unknown_terms_->setText("Not understood: " + unknown.join(' '));
  unknown_terms_->setHidden(unknown.isEmpty());
  select_chosen();
  show_count();
}

void TracksPanel::choose_selected() {
  if (rows_changing_) return;
  const QModelIndexList rows = view_->selectionModel()->selectedRows();
  workspace_.choose_track(
      rows.isEmpty() ? std::nullopt : std::optional(table_.row(filter_.mapToSource(rows.front()).row()).id));
}

void TracksPanel::select_chosen() {
  const QScopedValueRollback changing(rows_changing_, true);
  const auto row = table_.row_of(workspace_.chosen_track().value_or(0));
  const QModelIndex cell = row ? filter_.mapFromSource(table_.index(*row, 0)) : QModelIndex();
  if (!cell.isValid()) {
    view_->clearSelection();
  } else if (!view_->selectionModel()->isRowSelected(cell.row())) {
    view_->selectionModel()->setCurrentIndex(cell,
                                             QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
  }
}

void TracksPanel::follow_chosen_track() {
  if (!run_) return;
  select_chosen();
  if (view_->selectionModel()->hasSelection()) view_->scrollTo(view_->currentIndex());
  show_evidence();
}

void TracksPanel::show_count() {
  const int all = table_.rowCount();
  count_->setText(filter_.rowCount() < all ? QString("%1 of %2").arg(filter_.rowCount()).arg(all)
                                           : QString(all == 1 ? "%1 track" : "%1 tracks").arg(all));
}

void TracksPanel::show_evidence() {
  const auto id = workspace_.chosen_track();
  if (run_->moment()) evidence_->forget();  // what was last seen may lie ahead
  evidence_->set_evidence(id ? gather_evidence(*run_, history(), *id) : std::nullopt);
}

}  // namespace voxwatch::ui
