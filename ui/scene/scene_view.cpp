#include "ui/scene/scene_view.h"

#include <QMouseEvent>
#include <utility>

#include "ui/scene/annotations.h"
#include "ui/scene/step_shapes.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {

SceneView::SceneView(Workspace& /*workspace*/, QWidget* parent) : Panel(parent) {
  setObjectName("scene");
  setMinimumSize(420, 240);
  setAttribute(Qt::WA_OpaquePaintEvent);
}

void SceneView::set_run(std::shared_ptr<const LiveRun> run) {
  run_ = std::move(run);
  const Box& volume = run_->description().volume;
  const SiteShapes before = std::exchange(site_, site_shapes(volume, run_->cameras()));
  canvas_.set_origin(volume.centre());
  canvas_.set_shapes(Layer::kSite, site_.lines);
  if (before.landmarks != site_.landmarks) fit();
}

void SceneView::set_step_shapes() {
  const FusionResult& step = run_->snapshot().fusion;
  const VoxelShapes voxels = voxel_shapes(step.voxels, static_cast<int>(run_->cameras().size()), viewpoint_);
  canvas_.set_shapes(Layer::kVoxelDots, voxels.dots);
  canvas_.set_shapes(Layer::kVoxelFaces, voxels.faces);
  canvas_.set_shapes(Layer::kTrails, trail_shapes(step, run_->trails()));
  canvas_.set_shapes(Layer::kGuides, guide_shapes(step, site_.ground_z));
}

void SceneView::fit() {
  fitted_ = true;
  if (!run_) return;
  viewpoint_.frame(site_.landmarks);
  update();
}

void SceneView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  if (!run_) {
    painter.fillRect(rect(), theme().well);
    return;
  }
  set_step_shapes();
  painter.drawImage(0, 0, canvas_.draw(viewpoint_, size(), devicePixelRatio()));
  paint_annotations(painter, rect(), *run_, viewpoint_, site_.grid_step_m);
}

void SceneView::resizeEvent(QResizeEvent*) {
  viewpoint_.set_size({static_cast<double>(width()), static_cast<double>(height())});
  if (fitted_) fit();
}

void SceneView::mousePressEvent(QMouseEvent* event) {
  last_mouse_ = event->position();
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() == Qt::NoButton) return;
  const QPointF drag = event->position() - std::exchange(last_mouse_, event->position());
  if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier)) {
    viewpoint_.orbit({drag.x(), drag.y()});
  } else {
    viewpoint_.pan({drag.x(), drag.y()});
  }
  moved_by_user();
}

void SceneView::mouseDoubleClickEvent(QMouseEvent* event) {
  last_mouse_ = event->position();
  fit();
}

void SceneView::wheelEvent(QWheelEvent* event) {
  viewpoint_.zoom(event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep},
                  {event->position().x(), event->position().y()});
  moved_by_user();
}

void SceneView::moved_by_user() {
  fitted_ = false;
  update();
}

}  // namespace voxwatch::ui
