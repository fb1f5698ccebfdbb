#include "ui/guide/landmark_form.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTableWidget>
#include <algorithm>

#include "core/files/scalars.h"
#include "ui/guide/fields.h"
#include "ui/guide/landmark_picture.h"
#include "ui/theme/labels.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr int kResidualColumn = 4;

QStringList headings(bool geographic) {
  return QStringList{"Name"} + axis_headings(geographic) + QStringList{"Residual"};
}

QString residual_words(const Mark& mark) {
  if (!mark.fitted) return "marked";
  return mark.residual_px ? QString::number(*mark.residual_px, 'f', 2) + " px" : "behind it";
}

}  // namespace

LandmarkForm::LandmarkForm(SiteDraft& draft, Errands& errands, CalibrateJob& job)
    : draft_(draft),
      errands_(errands),
      job_(job),
      camera_(make_choice("landmark_camera", {})),
      axes_(make_axes_choice("landmark_axes")),
      play_(new QCheckBox("Play")),
      picture_(new LandmarkPicture([this](std::optional<int> held, Vec2 pixel) { mark(held, pixel); })),
      table_(make_table("landmarks", headings(false))),
      hint_(make_paragraph("", "muted")),
      outcome_(make_outcome("landmark_outcome")) {
  constexpr int kPollMs = 40;
  table_->setShowGrid(true);
  lay_out();
  connect(camera_, &QComboBox::currentIndexChanged, this, &LandmarkForm::choose_camera);
  connect(axes_, &QComboBox::currentIndexChanged, this, [this](int index) {
    draft_.landmarks().geographic = index == 1;
    table_->setHorizontalHeaderLabels(headings(index == 1));
  });
  connect(table_, &QTableWidget::cellChanged, this, &LandmarkForm::take_cell);
  connect(table_, &QTableWidget::currentCellChanged, this, &LandmarkForm::show_landmarks);
  timer_.setInterval(kPollMs);
  timer_.callOnTimeout(this, &LandmarkForm::poll);
}

void LandmarkForm::lay_out() {
  auto* left = new QVBoxLayout;
  left->addLayout(make_row({make_label("Camera"), camera_, play_}));
  left->addWidget(picture_, 1);
  left->addWidget(hint_);
  auto* buttons = new QHBoxLayout;
  buttons->addWidget(make_push_button("remove_landmark", "Remove", [this] { remove_chosen(); }));
  buttons->addStretch();
  buttons->addWidget(make_push_button("find_poses", "Find the poses", [this] { start(); }));
  auto* side = new QWidget;
  side->setFixedWidth(380);
  auto* right = new QVBoxLayout(side);
  right->setContentsMargins({});
  right->addWidget(axes_);
  right->addWidget(table_, 1);
  right->addLayout(buttons);
  right->addWidget(outcome_);
  auto* halves = new QHBoxLayout;
  halves->setSpacing(12);
  halves->addLayout(left, 1);
  halves->addWidget(side);
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(0, 12, 0, 0);
  lines->setSpacing(10);
  lines->addWidget(
      make_paragraph("Click points whose places you know, spread over the picture, near and far. A camera "
                     "needs four, or six while "
                     "its lens is not known. Landmarks do not tell the clocks."));
  lines->addLayout(halves, 1);
}

void LandmarkForm::showEvent(QShowEvent*) {
  const int camera = std::max(draft_.index_of(camera_id_), 0);
  {
    const QSignalBlocker quiet(camera_);
    camera_->clear();
    camera_->addItems(draft_.names());
    camera_->setCurrentIndex(camera);
  }
  choose_camera(camera);
  tell(*outcome_,
       draft_.calibrated_from_motion() ? "Poses from landmarks will replace those from motion." : "");
  timer_.start();
}

void LandmarkForm::hideEvent(QHideEvent*) {
  timer_.stop();
  preview_.reset();
}

void LandmarkForm::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) show_landmarks();
}

void LandmarkForm::choose_camera(int camera) {
  camera_id_ = draft_.facts(camera).id;
  preview_.emplace(errands_.previews, draft_.site().cameras[camera], kMaxPictureSide);
  picture_->set_picture({}, "Opening…");
  const auto unmarked =
      std::ranges::find_if(points(), [&](const Landmark& one) { return !one.marks.contains(camera_id_); });
  if (unmarked != points().end()) table_->setCurrentCell(static_cast<int>(unmarked - points().begin()), 0);
  show_landmarks();
}

void LandmarkForm::poll() {
  const auto look = preview_->poll(play_->isChecked());
  if (!look) return;
  if (look->size) return picture_->set_picture(look->picture);
  picture_->set_picture({},
                        look->failure.isEmpty() ? "A table of detections has no picture." : look->failure);
}

void LandmarkForm::mark(std::optional<int> held, Vec2 pixel) {
  int row = held.value_or(table_->currentRow());
  const bool fresh = !held && (row < 0 || points()[row].marks.contains(camera_id_));
  if (fresh) {
    row = static_cast<int>(points().size());
    points().push_back({QString::number(++named_)});
  }
  if (Mark& own = points()[row].marks[camera_id_]; own.pixel != pixel) own = {pixel};
  show_landmarks();
  // Those that other cameras have are offered in turn; a new one is ready for its place.
  const bool next = !held && !fresh && row + 1 < std::ssize(points());
  table_->setCurrentCell(next ? row + 1 : row, 1);
  table_->setFocus();
}

void LandmarkForm::take_cell(int row, int column) {
  if (filling_) return;
  Landmark& landmark = points()[row];
  const QString text = table_->item(row, column)->text().simplified();
  if (column == 0 && !text.isEmpty()) landmark.name = text;
  if (column > 0) {
    const auto figure = number_in(text);
    const bool sound = figure || text.isEmpty();
    tell(*outcome_, sound ? "" : "'" + text + "' is no number.", true);
    if (sound) landmark.place.at(column - 1) = figure;
    for (auto& [id, own] : landmark.marks) own.fitted = false;
  }
  show_landmarks();
}

// Its mark in this camera, and the landmark itself with its last mark.
void LandmarkForm::remove_chosen() {
  const int row = table_->currentRow();
  if (row < 0) return;
  points()[row].marks.erase(camera_id_);
  if (points()[row].marks.empty()) points().erase(points().begin() + row);
  show_landmarks();
}

void LandmarkForm::show_landmarks() {
  constexpr double kPoorShare = 0.004;  // of the picture's width: twice a careful click's error
  const int camera = draft_.index_of(camera_id_);
  if (filling_ || camera < 0) return;
  const QScopedValueRollback filling(filling_, true);
  const double poor_px = kPoorShare * draft_.site().cameras[camera].size.value_or(PictureSize{}).width;
  table_->setRowCount(static_cast<int>(points().size()));
  std::vector<LandmarkPicture::Shown> shown;
  QString wanted = "a new landmark, and type its place";
  for (int row = 0; row < std::ssize(points()); ++row) {
    const Landmark& landmark = points()[row];
    put_cell(*table_, row, 0, landmark.name, true);
    for (int column = 1; const std::optional<double> figure : landmark.place)
      put_cell(*table_, row, column++, figure ? QString::fromStdString(number_text(*figure)) : "", true);
    const auto found = landmark.marks.find(camera_id_);
    const bool chosen = row == table_->currentRow();
    if (found == landmark.marks.end()) {
      put_cell(*table_, row, kResidualColumn, "not marked")->setForeground(theme().muted);
      if (chosen) wanted = "landmark " + landmark.name + ", or choose another row";
      continue;
    }
    const Mark& own = found->second;
    const bool poor = own.fitted && own.residual_px.value_or(poor_px) >= poor_px;
    put_cell(*table_, row, kResidualColumn, residual_words(own))
        ->setForeground(poor         ? theme().warning
                        : own.fitted ? theme().text
                                     : theme().muted);
    shown.push_back(
        {row, own.pixel, landmark.name + (own.fitted ? " · " + residual_words(own) : ""), chosen, poor});
  }
  picture_->set_marks(std::move(shown));
  hint_->setText("Click " + wanted + ". The wheel zooms; drag a mark to move it, or the picture to pan.");
}

void LandmarkForm::start() {
  CalibrateRequest request{draft_.to_calibrate("landmarks")};
  request.options.append("--landmarks-only");
  try {
    request.tables["landmarks"] = draft_.landmark_table();
  } catch (const InputError& error) {
    return tell(*outcome_, error.what(), true);
  }
  play_->setChecked(false);
  tell(*outcome_, "");
  job_.start(request, [this](const CalibrationReport& report) { take(report); });
}

void LandmarkForm::take(const CalibrationReport& report) {
  if (report.site) draft_.take(report);
  std::size_t row = 0;
  for (Landmark& landmark : points()) {
    for (auto& [id, own] : landmark.marks) {
      own.fitted =
          row < report.landmark_residuals_px.size() && draft_.site().cameras[draft_.index_of(id)].position;
      own.residual_px = own.fitted ? report.landmark_residuals_px[row] : std::nullopt;
      ++row;
    }
  }
  QStringList posed;
  for (const CameraVerdict& verdict : report.cameras) {
    if (verdict.solved) posed.append(verdict.camera);
  }
  QStringList lines = report.remarks();
  if (report.site) lines.prepend("Posed " + posed.join(", ") + ".");
  tell(*outcome_, lines.join('\n'), !report.site);
  show_landmarks();
}

}  // namespace voxwatch::ui
