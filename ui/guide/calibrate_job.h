// Runs `voxwatch-calibrate`, which stands beside the console, on files in a temporary folder. One run at a
// time. GUI thread, which it never blocks.
#pragma once

#include <QProcess>
#include <functional>
#include <map>
#include <memory>

#include "ui/guide/calibration_report.h"
#include "ui/guide/errands.h"

class QTemporaryDir;

namespace voxwatch::ui {

struct CalibrateRequest {
  Site site;
  QStringList options;
  std::map<QString, QString> tables;  // by the name of the option that takes each as a file
};

class CalibrateJob : public QObject {
  Q_OBJECT

 public:
  // A failure of any kind is a report with no site. After cancel(), it is not called.
  using Then = std::function<void(const CalibrationReport&)>;

  // `backend` may be empty.
  CalibrateJob(Errands& errands, std::string backend);
  ~CalibrateJob() override;

  bool running() const { return running_; }
  void start(const CalibrateRequest& request, Then then);
  void cancel();

 Q_SIGNALS:
  void running_changed();
  void progressed(int percent, const QString& stage);

 private:
  void read_lines();
  void collect();
  void fail(const QString& reason);
  void finish(const CalibrationReport& report);

  Errands& errands_;
  std::string backend_;
  std::shared_ptr<QTemporaryDir> folder_;
  QProcess process_;
  QStringList complaint_;
  Then then_;
  bool running_ = false;
};

}  // namespace voxwatch::ui
