// A bar for each worker, with its cameras under it. Dragging a camera to a worker pins it there; a double
// click, or its menu, frees it. GUI thread.
#pragma once

#include <QWidget>
#include <memory>
#include <optional>
#include <vector>

#include "core/control/regime.h"
#include "ui/models/workspace.h"

namespace voxwatch::ui {

class WorkerBoard : public QWidget {
 public:
  explicit WorkerBoard(Workspace& workspace);

  void show_regime(std::shared_ptr<const Regime> regime);

  QRect place_of_camera(int camera) const { return plan(width()).cameras[camera]; }
  QRect place_of_worker(int worker) const { return plan(width()).workers[worker]; }

  int heightForWidth(int width) const override { return plan(width).height; }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void contextMenuEvent(QContextMenuEvent* event) override;

 private:
  struct Plan {
    std::vector<QRect> workers, cameras;
    int height = 0;
  };
  struct Drag {
    int camera = 0;
    QPoint from, to;

    bool has_begun() const;
  };

  Plan plan(int width) const;
  QString label_of(int camera) const;
  QString help_on(int camera) const;
  std::optional<int> camera_at(QPoint point) const;
  void pin(int camera, std::optional<int> worker);
  void paint_worker(QPainter& painter, const WorkerRegime& worker, const QRect& place) const;
  void paint_camera(QPainter& painter, int camera, const QRect& place) const;

  Workspace& workspace_;
  std::shared_ptr<const Regime> regime_;
  std::optional<Drag> drag_;
};

}  // namespace voxwatch::ui
