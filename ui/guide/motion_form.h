// Calibrates from what moves, and asks what is to fix the scale. GUI thread.
#pragma once

#include <QWidget>

#include "ui/guide/calibrate_job.h"
#include "ui/guide/site_draft.h"

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QTableWidget;

namespace voxwatch::ui {

class MotionForm : public QWidget {
 public:
  // `solved` is called once the draft has taken a result.
  MotionForm(SiteDraft& draft, CalibrateJob& job, std::function<void()> solved);

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  void show_scale();
  // Both throw InputError where a field is not filled in.
  void add_scale(CalibrateRequest& request) const;
  QString position_table() const;
  void start();

  SiteDraft& draft_;
  CalibrateJob& job_;
  std::function<void()> solved_;
  std::vector<int> ids_;  // of the cameras that the controls list
  QFormLayout* form_;
  QComboBox *scale_, *first_, *second_, *axes_;
  QLineEdit *metres_, *file_, *duration_;
  QLayout *distance_row_, *file_row_;
  QTableWidget* positions_;
  QCheckBox* keep_lenses_;
  QLabel *scale_help_, *outcome_;
};

}  // namespace voxwatch::ui
