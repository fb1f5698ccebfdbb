// Shows the calibration: the frusta, each camera's verdict and residuals, and which cameras overlap. A clock
// offset may be typed here. GUI thread.
#pragma once

#include <QWidget>

#include "ui/guide/site_draft.h"

class QLabel;
class QTableWidget;

namespace voxwatch::ui {

class RigView;

class CheckPage : public QWidget {
 public:
  explicit CheckPage(SiteDraft& draft);

 protected:
  void showEvent(QShowEvent*) override { refresh(); }
  void changeEvent(QEvent* event) override;

 private:
  void refresh();
  void fill_verdict(int camera);
  void fill_overlaps(const RigSurvey& rig);
  void take_offset(int camera);

  SiteDraft& draft_;
  RigView* view_;
  QTableWidget *verdicts_, *overlaps_;
  QLabel *overlap_words_, *notes_;
  bool filling_ = false;
};

}  // namespace voxwatch::ui
