// The 3D panel: the site, its voxels and its tracks, from a viewpoint that the mouse moves. GUI thread.
#pragma once

#include <memory>

#include "ui/models/live_run.h"
#include "ui/models/workspace.h"
#include "ui/scene/canvas.h"
#include "ui/scene/site_shapes.h"
#include "ui/theme/panel.h"

namespace voxwatch::ui {

class SceneView : public Panel {
 public:
  explicit SceneView(Workspace& workspace, QWidget* parent = nullptr);

  // Another run of the same rig keeps the viewpoint.
  void set_run(std::shared_ptr<const LiveRun> run) override;
  // Shows the whole site, and goes on doing so at any size until the user moves the view.
  void fit();

  const Viewpoint& viewpoint() const { return viewpoint_; }
  // How the voxels reach OpenGL, in words for the status bar.
  QString drawing_path() const { return "upload"; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  void set_step_shapes();
  void moved_by_user();

  Canvas canvas_;
  std::shared_ptr<const LiveRun> run_;
  SiteShapes site_;
  Viewpoint viewpoint_;
  bool fitted_ = true;
  QPointF last_mouse_;
};

}  // namespace voxwatch::ui
