// Finds lenses from footage of a checkerboard or a ChArUco board. GUI thread.
#pragma once

#include <QWidget>
#include <map>

#include "ui/guide/calibrate_job.h"
#include "ui/guide/site_draft.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QTableWidget;

namespace voxwatch::ui {

class BoardForm : public QWidget {
 public:
  BoardForm(SiteDraft& draft, CalibrateJob& job);

 protected:
  void showEvent(QShowEvent*) override { fill_table(); }

 private:
  QLayout* make_buttons();
  // For the chosen camera; empty for none.
  void set_footage(const std::string& footage);
  void fill_table();
  void start();

  SiteDraft& draft_;
  CalibrateJob& job_;
  std::map<int, std::string> footage_;  // by the camera's id
  QComboBox* kind_;
  QLineEdit* size_;
  QTableWidget* table_;
  QLabel* outcome_;
};

}  // namespace voxwatch::ui
