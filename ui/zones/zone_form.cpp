#include "ui/zones/zone_form.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>

#include "core/site/site_values.h"

namespace voxwatch::ui {
namespace {

struct FigureRow {
  QString label;
  std::array<double*, 2> figures{};  // null where the shape has none
};

std::array<FigureRow, 3> rows_of(Zone& zone, int corner) {
  const FigureRow height{"Height from, to", {&zone.floor_m, &zone.ceiling_m}};
  if (zone.shape == ZoneShape::kBox)
    return {height, {"x from, to", {&zone.min.x, &zone.max.x}}, {"y from, to", {&zone.min.y, &zone.max.y}}};
  if (zone.shape == ZoneShape::kCylinder)
    return {height, {"Centre x, y", {&zone.centre.x, &zone.centre.y}}, {"Radius", {&zone.radius_m}}};
  Vec2& point = zone.corners[corner];
  return {height, {QString("Corner %1 x, y").arg(corner + 1), {&point.x, &point.y}}, {}};
}

QDoubleSpinBox* metres_box() {
  auto* box = new QDoubleSpinBox;
  box->setRange(-kFarthestM, kFarthestM);
  box->setSuffix(" m");
  box->setAlignment(Qt::AlignRight);
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setKeyboardTracking(false);
  box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  // A hidden row keeps its room, so that the plan does not shift under a click that picks another shape.
  QSizePolicy policy = box->sizePolicy();
  policy.setRetainSizeWhenHidden(true);
  box->setSizePolicy(policy);
  return box;
}

}  // namespace

template <class Change>
void ZoneForm::edit(Change change) {
  Zone zone = zone_;
  change(zone);
  Q_EMIT edited(zone);
}

ZoneForm::ZoneForm() : name_(new QLineEdit), level_(new QComboBox) {
  name_->setObjectName("zone_name");
  name_->setPlaceholderText("Name");
  level_->setObjectName("zone_level");
  level_->addItems({"Warning", "Critical"});
  level_->setToolTip("The level of the alert that a track raises in this zone");
  auto* grid = new QGridLayout(this);
  grid->setContentsMargins({});
  grid->setSpacing(4);
  grid->setColumnStretch(1, 1);
  grid->setColumnStretch(2, 1);
  grid->addWidget(name_, 0, 0, 1, 2);
  grid->addWidget(level_, 0, 2);
  connect(name_, &QLineEdit::editingFinished, this, [this] {
    if (name_->isModified()) edit([&](Zone& zone) { zone.name = name_->text().simplified().toStdString(); });
  });
  connect(level_, &QComboBox::activated, this,
          [this](int level) { edit([&](Zone& zone) { zone.level = static_cast<AlertLevel>(level); }); });
  for (int row = 0; row < kRows; ++row) {
    grid->addWidget(labels_[row] = new QLabel, row + 1, 0);
    for (int side = 0; side < 2; ++side) {
      QDoubleSpinBox* box = figures_[row][side] = metres_box();
      box->setObjectName(QString("zone_figure_%1_%2").arg(row).arg(side));
      grid->addWidget(box, row + 1, side + 1);
      connect(box, &QDoubleSpinBox::valueChanged, this, [this, row, side](double metres) {
        edit([&](Zone& zone) {
          if (double* figure = rows_of(zone, corner_)[row].figures[side]) *figure = metres;
        });
      });
    }
  }
}

void ZoneForm::set_zone(const Zone& zone, int corner) {
  zone_ = zone;
  corner_ = corner;
  name_->setText(QString::fromStdString(zone.name));
  level_->setCurrentIndex(static_cast<int>(zone.level));
  const auto rows = rows_of(zone_, corner);
  for (int row = 0; row < kRows; ++row) {
    labels_[row]->setText(rows[row].label);
    for (int side = 0; side < 2; ++side) {
      const QSignalBlocker quiet(figures_[row][side]);
      const double* figure = rows[row].figures[side];
      if (figure != nullptr) figures_[row][side]->setValue(*figure);
      figures_[row][side]->setVisible(figure != nullptr);
    }
  }
}

}  // namespace voxwatch::ui
