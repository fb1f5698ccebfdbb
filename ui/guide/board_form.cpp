#include "ui/guide/board_form.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>

#include "core/site/source_address.h"
#include "ui/guide/fields.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {

BoardForm::BoardForm(SiteDraft& draft, CalibrateJob& job)
    : draft_(draft),
      job_(job),
      kind_(
          make_choice("board_kind", {"A checkerboard, with inner corners", "A ChArUco board, with squares"})),
      size_(make_field("board_size", "", "as in 9x6")),
      table_(make_table("board_footage", {"Camera", "Footage of the board", "Lens"})),
      outcome_(make_outcome("board_outcome")) {
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setTextElideMode(Qt::ElideMiddle);
  table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(0, 12, 0, 0);
  lines->setSpacing(10);
  lines->addWidget(make_paragraph(
      "For very wide lenses, or only two cameras. Film a board in the same video mode: fill the picture, "
      "reach its "
      "corners, tilt the board and move slowly. Then find the poses from motion or landmarks."));
  lines->addLayout(make_row({make_label("Board"), kind_, size_}));
  lines->addWidget(table_, 1);
  lines->addLayout(make_buttons());
  lines->addWidget(outcome_);
}

QLayout* BoardForm::make_buttons() {
  const auto chosen = [this](const std::filesystem::path& footage) { set_footage(footage); };
  auto* row = new QHBoxLayout;
  row->addWidget(make_push_button("board_video", "Choose a video…", [=, this] {
    choose_file_to_open(this, "Footage of the board",
                        "Videos (*.mp4 *.mov *.mkv *.avi *.m4v *.mts *.ts *.webm *.nut)", draft_.folder(),
                        chosen);
  }));
  row->addWidget(make_push_button("board_folder", "Choose a folder of images…", [=, this] {
    choose_folder(this, "Pictures of the board", draft_.folder(), chosen);
  }));
  row->addWidget(make_push_button("board_source", "Use its source", [this] {
    set_footage(draft_.site().cameras[table_->currentRow()].source);
  }));
  row->addWidget(make_push_button("board_none", "None", [this] { set_footage(""); }));
  row->addStretch();
  row->addWidget(make_push_button("find_lenses", "Find the lenses", [this] { start(); }));
  return row;
}

void BoardForm::set_footage(const std::string& footage) {
  const int row = table_->currentRow();
  footage_[draft_.facts(row).id] = footage;
  fill_table();
  table_->setCurrentCell(std::min(row + 1, draft_.count() - 1), 0);
}

void BoardForm::fill_table() {
  table_->setRowCount(draft_.count());
  for (int row = 0; row < draft_.count(); ++row) {
    const SiteCamera& camera = draft_.site().cameras[row];
    const CameraFacts& facts = draft_.facts(row);
    const std::string& footage = footage_[facts.id];
    QString lens = camera.focal_px ? "Focal length " + rounded(camera.focal_px->x, 4) + " px" : "Not known";
    if (facts.lens_from == "board" && facts.pose_from.isEmpty() && facts.verdict && facts.verdict->median_px)
      lens += "; corners miss by " + rounded(*facts.verdict->median_px, 2) + " px";
    put_cell(*table_, row, 0, QString::fromStdString(camera.name));
    put_cell(*table_, row, 1, footage.empty() ? "None" : QString::fromStdString(shown_source(footage)));
    put_cell(*table_, row, 2, lens);
  }
  if (table_->currentRow() < 0) table_->setCurrentCell(0, 0);
}

void BoardForm::start() {
  const auto size = size_in(size_->text());
  if (!size) return tell(*outcome_, "Type the board's two counts, as in 9x6.", true);
  CalibrateRequest request{draft_.to_calibrate("board")};
  bool live = false;
  for (int i = 0; i < draft_.count(); ++i) {
    const std::string& footage = footage_[draft_.facts(i).id];
    if (!footage.empty())
      request.options.append("--board-footage=" + draft_.names()[i] + '=' + to_text(footage));
    live = live || is_live_source(footage);
  }
  if (request.options.isEmpty())
    return tell(*outcome_, "Choose a camera, and then its footage of the board.", true);
  if (live) request.options.append("--duration=30");
  request.options.append(QString("--%1=%2x%3")
                             .arg(kind_->currentIndex() == 0 ? "checkerboard" : "charuco")
                             .arg(size->width)
                             .arg(size->height));
  tell(*outcome_, live ? "Show the board to each live camera in turn, for 30 s." : "");
  job_.start(request, [this](const CalibrationReport& report) {
    QStringList remarks = report.remarks();
    if (report.site && draft_.calibrated_from_motion())
      remarks.prepend("With new lenses, calibrate from motion again.");
    if (report.site) draft_.take(report);
    fill_table();
    tell(*outcome_, remarks.join('\n'), !report.site);
  });
}

}  // namespace voxwatch::ui
