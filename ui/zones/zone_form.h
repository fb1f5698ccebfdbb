// One zone in words and figures. It changes no zone itself, and tells of each finished edit. GUI thread.
#pragma once

#include <QWidget>
#include <array>

#include "core/site/zone.h"

class QComboBox;
class QDoubleSpinBox;
class QLabel;
class QLineEdit;

namespace voxwatch::ui {

class ZoneForm : public QWidget {
  Q_OBJECT

 public:
  ZoneForm();

  // Of a polygon's corners it shows that one.
  void set_zone(const Zone& zone, int corner);

 Q_SIGNALS:
  void edited(const voxwatch::Zone& zone);

 private:
  static constexpr int kRows = 3;

  template <class Change>
  void edit(Change change);

  Zone zone_;
  int corner_ = 0;
  QLineEdit* name_;
  QComboBox* level_;
  std::array<QLabel*, kRows> labels_{};
  std::array<std::array<QDoubleSpinBox*, 2>, kRows> figures_{};
};

}  // namespace voxwatch::ui
