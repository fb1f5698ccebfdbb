// Poses cameras from landmarks that are clicked in their pictures, and shows the residual of each. A
// landmark's place is typed once, for all cameras. GUI thread.
#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/guide/calibrate_job.h"
#include "ui/guide/site_draft.h"
#include "ui/guide/source_preview.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QTableWidget;

namespace voxwatch::ui {

class LandmarkPicture;

class LandmarkForm : public QWidget {
 public:
  LandmarkForm(SiteDraft& draft, Errands& errands, CalibrateJob& job);

 protected:
  void showEvent(QShowEvent* event) override;
  void hideEvent(QHideEvent* event) override;
  void changeEvent(QEvent* event) override;

 private:
  std::vector<Landmark>& points() { return draft_.landmarks().points; }
  void lay_out();
  void choose_camera(int camera);
  void poll();
  void mark(std::optional<int> held, Vec2 pixel);
  void take_cell(int row, int column);
  void remove_chosen();
  void show_landmarks();
  void start();
  void take(const CalibrationReport& report);

  SiteDraft& draft_;
  Errands& errands_;
  CalibrateJob& job_;
  int camera_id_ = 0;
  int named_ = 0;
  std::optional<SourcePreview> preview_;
  QComboBox *camera_, *axes_;
  QCheckBox* play_;
  LandmarkPicture* picture_;
  QTableWidget* table_;
  QLabel *hint_, *outcome_;
  QTimer timer_;
  bool filling_ = false;
};

}  // namespace voxwatch::ui
