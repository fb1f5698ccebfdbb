// What adaptive control is doing: the scale and the drop rate, the workers, and each decision with its
// reason. GUI thread.
#pragma once

#include <QWidget>
#include <memory>

#include "core/control/regime.h"
#include "ui/models/workspace.h"

class QLabel;
class QPlainTextEdit;

namespace voxwatch::ui {

class WorkerBoard;

class ControlPage : public QWidget {
 public:
  // It lays the charts out.
  ControlPage(Workspace& workspace, QWidget* scale_chart, QWidget* drop_chart);

  void clear();
  void show_regime(const std::shared_ptr<const Regime>& regime);

 private:
  QLabel* summary_;
  WorkerBoard* workers_;
  QPlainTextEdit* decisions_;
  std::uint64_t listed_ = 0;
};

}  // namespace voxwatch::ui
