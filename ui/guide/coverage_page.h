// Shows how well an object of a given size would be seen, and lets the volume be set. The figures are worked
// out on a worker. GUI thread.
#pragma once

#include <QWidget>
#include <array>
#include <atomic>

#include "ui/guide/site_draft.h"

class QLabel;
class QLineEdit;
class QSlider;

namespace voxwatch {
struct CoverageSummary;
}

namespace voxwatch::ui {

class CoveragePlan;

class CoveragePage : public QWidget {
 public:
  explicit CoveragePage(SiteDraft& draft);

 protected:
  void showEvent(QShowEvent*) override { follow_survey(); }

 private:
  QLayout* make_volume_fields();
  void follow_survey();
  void take_volume();
  void work_out();
  void show_summary(const CoverageSummary& summary);

  SiteDraft& draft_;
  CoveragePlan* plan_;
  QLineEdit *size_, *error_;
  std::array<QLineEdit*, 6> bounds_{};  // the least and the most of x, then of y and z
  QSlider* height_;
  QLabel *height_words_, *summary_, *complaint_;
  std::atomic<int> askings_ = 0;
  FileWorker worker_;
};

}  // namespace voxwatch::ui
