#include "ui/guide/coverage_page.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>
#include <algorithm>
#include <cmath>

#include "core/site/site_values.h"
#include "ui/guide/coverage_plan.h"
#include "ui/guide/fields.h"
#include "ui/theme/labels.h"

namespace voxwatch::ui {
namespace {

constexpr int kHeightSteps = 100;
constexpr int kSliceSide = 240;

// The volume and the cameras, but for those so far off that it would be a speck.
Box shown_box(const RigSurvey& rig) {
  const Box near = rig.volume->grown(2 * rig.volume->longest_side());
  Box box = *rig.volume;
  for (const Camera& camera : rig.cameras) {
    const Vec3 position = camera.pose().position;
    if (near.contains(position)) box = box.joined({position, position});
  }
  return box.grown(0.1 * box.longest_side());
}

QString coordinate_words(double metres, const Box& volume) {
  const int decimals = 2 - static_cast<int>(std::floor(std::log10(volume.longest_side())));
  return QString::number(metres, 'f', std::clamp(decimals, 0, 9));
}

}  // namespace

CoveragePage::CoveragePage(SiteDraft& draft)
    : draft_(draft),
      plan_(new CoveragePlan),
      size_(make_field("object_size", QString::number(Target{}.size_m))),
      error_(make_field("pixel_error", QString::number(Target{}.error_px))),
      height_(new QSlider(Qt::Horizontal)),
      height_words_(make_label("")),
      summary_(make_outcome("coverage_summary")),
      complaint_(make_outcome("coverage_complaint")) {
  QComboBox* measure =
      make_choice("coverage_measure", {"Pixels on target", "Expected error", "Cameras that see it"});
  size_->setToolTip("A camera counts where the object is a pixel wide or more");
  error_->setToolTip("How far a detection is off, with the calibration's residual");
  height_->setObjectName("coverage_height");
  height_->setAccessibleName("The height of the cut");
  height_->setRange(0, kHeightSteps);
  height_->setValue(kHeightSteps / 2);
  height_words_->setMinimumWidth(56);
  auto* height_row = new QHBoxLayout;
  height_row->setSpacing(8);
  height_row->addWidget(height_, 1);
  height_row->addWidget(height_words_);

  QFormLayout* form = make_form();
  form->addRow("Object size", make_row({size_, make_label("m")}));
  form->addRow("Detection error", make_row({error_, make_label("px")}));
  form->addRow("Show", measure);
  form->addRow("At height", height_row);
  auto* side = new QWidget;
  side->setFixedWidth(300);
  auto* lines = new QVBoxLayout(side);
  lines->setContentsMargins({});
  lines->addLayout(form);
  lines->addWidget(make_label("In the whole volume", "heading"));
  lines->addWidget(summary_);
  lines->addWidget(make_label("The volume, in which tracks are kept", "heading"));
  lines->addLayout(make_volume_fields());
  lines->addWidget(complaint_);
  lines->addStretch();
  auto* halves = new QHBoxLayout(this);
  halves->setContentsMargins({});
  halves->setSpacing(16);
  halves->addWidget(plan_, 1);
  halves->addWidget(side);

  connect(&draft, &SiteDraft::surveyed, this, &CoveragePage::follow_survey);
  for (const QLineEdit* field : {size_, error_})
    connect(field, &QLineEdit::textChanged, this, &CoveragePage::work_out);
  connect(height_, &QSlider::valueChanged, this, &CoveragePage::work_out);
  connect(measure, &QComboBox::currentIndexChanged, this,
          [this](int index) { plan_->set_measure(static_cast<CoveragePlan::Measure>(index)); });
}

QLayout* CoveragePage::make_volume_fields() {
  constexpr std::array kNames{"x_min", "x_max", "y_min", "y_max", "z_min", "z_max"};
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    bounds_[i] = make_field(kNames[i], "");
    connect(bounds_[i], &QLineEdit::editingFinished, this, &CoveragePage::take_volume);
  }
  QFormLayout* form = make_form();
  for (int axis = 0; axis < 3; ++axis) {
    form->addRow(axis_headings(false)[axis],
                 make_row({bounds_[2 * axis], make_label("to"), bounds_[2 * axis + 1], make_label("m")}));
  }
  form->addRow("", make_row({make_push_button("whole_overlap", "Take all that the views share",
                                              [this] { draft_.set_volume(std::nullopt); })}));
  return form;
}

void CoveragePage::follow_survey() {
  if (!draft_.survey() || !isVisible()) return;
  const std::optional<Box>& volume = draft_.survey()->volume;
  for (int i = 0; i < std::ssize(bounds_); ++i) {
    if (bounds_[i]->isModified()) continue;  // it is being typed in
    bounds_[i]->setText(volume ? coordinate_words((i % 2 == 0 ? volume->min : volume->max)[i / 2], *volume)
                               : "");
  }
  work_out();
}

void CoveragePage::take_volume() {
  if (std::ranges::none_of(bounds_, &QLineEdit::isModified)) return;
  std::array<double, 6> bounds{};
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    const auto figure = number_in(bounds_[i]->text());
    if (!figure || std::abs(*figure) > kFarthestM || (i % 2 == 1 && *figure <= bounds[i - 1]))
      return tell(*complaint_,
                  "The volume stays as it was until each axis has two numbers, the lesser first.", true);
    bounds[i] = *figure;
  }
  for (QLineEdit* field : bounds_) field->setModified(false);
  draft_.set_volume(Box{{bounds[0], bounds[2], bounds[4]}, {bounds[1], bounds[3], bounds[5]}});
}

void CoveragePage::work_out() {
  const int asking = ++askings_;
  const std::shared_ptr<const RigSurvey> rig = draft_.survey();
  const Target target{number_in(size_->text()).value_or(0), number_in(error_->text()).value_or(0)};
  const bool sound = target.size_m > 0 && target.error_px > 0;
  tell(*complaint_, "");
  if (!rig) return;
  if (!rig->volume || !sound) {
    plan_->set_slice(nullptr, {});
    return tell(*summary_,
                sound ? "No two cameras see the same space." : "The size and the error must be above 0.",
                true);
  }
  const double height_m = rig->volume->min.z + rig->volume->size().z * height_->value() / kHeightSteps;
  height_words_->setText(coordinate_words(height_m, *rig->volume) + " m");
  worker_.run(
      [=, this]() -> FileWorker::Sequel {
        if (asking != askings_) return nullptr;
        return [=, this, summary = coverage_summary(rig->cameras, *rig->volume, target),
                slice = coverage_slice(rig->cameras, shown_box(*rig), height_m, target, kSliceSide)] {
          if (asking != askings_) return;
          plan_->set_slice(rig, slice);
          show_summary(summary);
        };
      },
      [this](const std::string& reason) { tell(*summary_, QString::fromStdString(reason), true); });
}

void CoveragePage::show_summary(const CoverageSummary& summary) {
  QString words = "Nowhere is it a pixel wide in two cameras.";
  if (summary.share > 0) {
    words = QString(
                "Two cameras or more see it in %1% of the volume.\n"
                "It is typically %2 px wide in its second best camera.\n"
                "One step's error is typically %3, and under %4 in 95% of that space.")
                .arg(std::floor(1000 * summary.share) / 10)
                .arg(rounded(summary.median_pixels, 2), length_words(summary.median_error_m),
                     length_words(summary.p95_error_m));
  }
  if (draft_.scale_is_arbitrary()) words += "\nThe scale is arbitrary, so these are not true metres.";
  tell(*summary_, words);
}

}  // namespace voxwatch::ui
