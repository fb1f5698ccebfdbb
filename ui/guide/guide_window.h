// The New Site guide: a window that leads from sources to a saved, calibrated site, while the console goes on
// beside it. It asks before its work is lost, and deletes itself once closed. GUI thread.
#pragma once

#include <QWidget>
#include <array>

#include "ui/guide/calibrate_job.h"
#include "ui/guide/site_draft.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace voxwatch::ui {

class GuideWindow : public QWidget {
 public:
  // `copy` is where the file that it replaced has been kept, if there was one. The sources are closed by
  // then.
  using Saved = std::function<void(const std::filesystem::path& file, const std::filesystem::path& copy)>;

  // `backend` finds the motion for a calibration, and may be empty.
  GuideWindow(QWidget& console, const std::string& backend, Saved saved);
  ~GuideWindow() override;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  enum Step : std::uint8_t { kSources, kCalibrate, kCheck, kCoverage, kSteps };

  QWidget* make_calibrate_page();
  QWidget* make_step_list();
  QLayout* make_footer();
  // What keeps the user from going on from there; empty for nothing.
  QString obstacle_after(int step) const;
  void go_to(int step);
  void update_controls();
  void save(const std::filesystem::path& file);

  Saved saved_;
  Errands errands_;
  SiteDraft draft_;
  CalibrateJob job_;
  QStackedWidget* pages_;
  std::array<QPushButton*, kSteps> steps_{};
  QLabel *title_, *lead_, *status_;
  QProgressBar* progress_;
  QPushButton *cancel_, *back_, *next_;
  bool saving_ = false, may_close_ = false;
};

}  // namespace voxwatch::ui
