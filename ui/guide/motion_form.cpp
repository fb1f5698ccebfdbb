#include "ui/guide/motion_form.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>
#include <algorithm>

#include "core/files/scalars.h"
#include "core/files/words.h"
#include "core/site/source_address.h"
#include "ui/guide/fields.h"
#include "ui/theme/dialogs.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

enum Scale : std::uint8_t { kDistance, kLog, kPositions, kPositionFile, kLandmarks, kNothing };

constexpr std::array<std::pair<const char*, const char*>, 6> kScales{{
    {"A distance between two cameras", "Up is then a guess, from how the cameras stand."},
    {"The flyer's GPS log",
     "A table of time, with latitude, longitude and altitude or x, y and z. It also fixes up, north and the "
     "clock."},
    {"Surveyed camera positions", "Two or more, and three for a sure up. Leave the other rows empty."},
    {"A file of camera positions", "A table of camera, with latitude, longitude and altitude or x, y and z."},
    {"The marked landmarks", "Three or more, marked under Landmarks in two cameras or more."},
    {"Nothing",
     "The cameras' present positions are used. Without any the scale is arbitrary, and lengths are not true "
     "metres."},
}};

QString figure_text(double value) {
  return QString::fromStdString(number_text(value));
}

}  // namespace

MotionForm::MotionForm(SiteDraft& draft, CalibrateJob& job, std::function<void()> solved)
    : draft_(draft),
      job_(job),
      solved_(std::move(solved)),
      form_(make_form()),
      scale_(make_choice("scale", {})),
      first_(make_choice("distance_from", {})),
      second_(make_choice("distance_to", {})),
      axes_(make_axes_choice("position_axes")),
      metres_(make_field("distance_m", "")),
      file_(new QLineEdit),
      duration_(make_field("duration", "", "all")),
      distance_row_(
          make_row({first_, make_label("to"), second_, make_label("is"), metres_, make_label("m")})),
      file_row_(new QHBoxLayout),
      positions_(make_table("positions", QStringList{"Camera"} + axis_headings(false))),
      keep_lenses_(new QCheckBox("Keep the lenses that are known as they are")),
      scale_help_(make_label("", "muted")),
      outcome_(make_outcome("motion_outcome")) {
  for (const auto& [name, help] : kScales) scale_->addItem(name);
  file_->setObjectName("scale_file");
  file_row_->setSpacing(6);
  file_row_->addWidget(file_);
  file_row_->addWidget(make_push_button("choose_scale_file", "Choose…", [this] {
    choose_file_to_open(this, scale_->currentText(), "Tables (*.csv *.tsv *.txt)", draft_.folder(),
                        [this](const auto& file) { file_->setText(to_text(file)); });
  }));
  positions_->setShowGrid(true);
  positions_->setMaximumSize(620, 150);

  form_->addRow("Scale from", scale_);
  form_->addRow("", scale_help_);
  form_->addRow("From", distance_row_);
  form_->addRow("File", file_row_);
  form_->addRow("Given as", axes_);
  form_->addRow("", positions_);
  form_->addRow("Read", make_row({duration_, make_label("seconds of each source")}));
  form_->addRow("", keep_lenses_);
  form_->addRow("", make_row({make_push_button("calibrate", "Calibrate", [this] { start(); })}));
  auto* lines = new QVBoxLayout(this);
  lines->setContentsMargins(0, 12, 0, 0);
  lines->setSpacing(14);
  lines->addWidget(
      make_paragraph("Let something fly about in loose curves, high and low, for a minute or two. From that "
                     "alone, each camera's "
                     "pose, clock and lens are found. Three cameras or more can check each other."));
  lines->addLayout(form_);
  lines->addWidget(outcome_);
  lines->addStretch(1);

  connect(scale_, &QComboBox::currentIndexChanged, this, &MotionForm::show_scale);
  connect(axes_, &QComboBox::currentIndexChanged, this, [this](int index) {
    positions_->setHorizontalHeaderLabels(QStringList{"Camera"} + axis_headings(index == 1));
  });
  show_scale();
}

// What has been typed stays with its camera.
void MotionForm::showEvent(QShowEvent*) {
  constexpr const char* kLiveS = "60";
  for (int row = static_cast<int>(ids_.size()) - 1; row >= 0; --row) {
    if (draft_.index_of(ids_[row]) >= 0) continue;
    ids_.erase(ids_.begin() + row);
    positions_->removeRow(row);
    for (QComboBox* choice : {first_, second_}) choice->removeItem(row);
  }
  const QStringList names = draft_.names();
  positions_->setRowCount(draft_.count());
  for (int row = 0; row < draft_.count(); ++row) {
    if (row == std::ssize(ids_)) {
      ids_.push_back(draft_.facts(row).id);
      for (QComboBox* choice : {first_, second_}) choice->addItem("");
    }
    put_cell(*positions_, row, 0, names[row]);
    for (QComboBox* choice : {first_, second_}) choice->setItemText(row, names[row]);
  }
  if (first_->currentIndex() == second_->currentIndex())
    second_->setCurrentIndex(first_->currentIndex() == 0 ? 1 : 0);
  if (duration_->text().isEmpty() &&
      std::ranges::any_of(draft_.site().cameras, is_live_source, &SiteCamera::source))
    duration_->setText(kLiveS);
}

void MotionForm::show_scale() {
  const int scale = scale_->currentIndex();
  scale_help_->setText(kScales.at(scale).second);
  form_->setRowVisible(distance_row_, scale == kDistance);
  form_->setRowVisible(file_row_, scale == kLog || scale == kPositionFile);
  form_->setRowVisible(axes_, scale == kPositions);
  form_->setRowVisible(positions_, scale == kPositions);
}

QString MotionForm::position_table() const {
  QString rows;
  int count = 0;
  for (int row = 0; row < positions_->rowCount(); ++row) {
    QStringList cells;
    for (const int column : {1, 2, 3})
      cells.append(positions_->model()->index(row, column).data().toString().trimmed());
    if (cells.join("").isEmpty()) continue;
    for (const QString& cell : cells) {
      const auto figure = number_in(cell);
      if (!figure)
        throw InputError("The position of " + in_quotes(draft_.site().cameras[row].name) +
                         " needs three numbers.");
      rows += figure_text(*figure) + ',';
    }
    rows += csv_cell(draft_.names()[row]) + '\n';
    ++count;
  }
  if (count < 2) throw InputError("Type the positions of two cameras or more.");
  return axis_headings(axes_->currentIndex() == 1).join(',') + ",camera\n" + rows;
}

void MotionForm::add_scale(CalibrateRequest& request) const {
  const int scale = scale_->currentIndex();
  if (scale == kDistance) {
    const double metres = number_in(metres_->text()).value_or(0);
    if (metres <= 0) throw InputError("Type the distance in metres, or take the scale from something else.");
    if (first_->currentIndex() == second_->currentIndex()) throw InputError("Choose two different cameras.");
    request.options.append("--distance=" + first_->currentText() + ',' + second_->currentText() + ',' +
                           figure_text(metres));
  }
  if (scale == kLog || scale == kPositionFile) {
    if (file_->text().isEmpty()) throw InputError("Choose the file.");
    request.options.append((scale == kLog ? "--reference=" : "--positions=") + file_->text());
  }
  if (scale == kPositions) request.tables["positions"] = position_table();
  if (scale == kLandmarks) request.tables["landmarks"] = draft_.landmark_table();
}

void MotionForm::start() {
  CalibrateRequest request{draft_.to_calibrate("motion")};
  try {
    add_scale(request);
    if (!duration_->text().trimmed().isEmpty()) {
      const double duration_s = number_in(duration_->text()).value_or(0);
      if (duration_s <= 0) throw InputError("Type the seconds to read, or leave them empty for all.");
      request.options.append("--duration=" + figure_text(duration_s));
    }
  } catch (const InputError& error) {
    return tell(*outcome_, error.what(), true);
  }
  if (keep_lenses_->isChecked()) request.options.append("--keep-lenses");
  tell(*outcome_, "");
  job_.start(request, [this](const CalibrationReport& report) {
    if (!report.site) return tell(*outcome_, report.remarks().join('\n'), true);
    draft_.take(report);
    solved_();
  });
}

}  // namespace voxwatch::ui
