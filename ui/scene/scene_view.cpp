#include "ui/scene/scene_view.h"

#include <QMouseEvent>
#include <algorithm>
#include <utility>

#include "ui/models/corner_rays.h"
#include "ui/models/moment.h"
#include "ui/scene/track_shapes.h"
#include "ui/scene/zone_shapes.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr double kPickReachPx = 14;
constexpr double kLeastDragPx = 4;  // a hand that clicks moves a little

}  // namespace

SceneView::SceneView(Workspace& workspace, QWidget* parent)
    : Panel(parent),
      workspace_(workspace),
      controls_(new ViewControls(*this, [this](View view) { choose_view(view); })) {
  setObjectName("scene");
  setMinimumSize(420, 240);
  setAttribute(Qt::WA_OpaquePaintEvent);
  setFocusPolicy(Qt::ClickFocus);  // or a field elsewhere would go on taking the views' keys
  connect(&workspace, &Workspace::track_chosen, this, &SceneView::follow_chosen_track);
  connect(&workspace, &Workspace::camera_chosen, this, &SceneView::follow_chosen_camera);
  connect(&workspace, &Workspace::site_edited, this, qOverload<>(&QWidget::update));
  set_view(View::kOrbit);
  follow_chosen_track();
}

void SceneView::set_run(std::shared_ptr<const LiveRun> run) {
  run_ = std::move(run);
  marks_.clear();
  if (!run_) return;
  const EngineDescription& description = run_->description();
  canvas_.begin(description.volume.centre(), description.backend == "cuda"
                                                 ? std::optional(description.settings.gpu.device_id)
                                                 : std::nullopt);
  history_ = {};
  const std::vector<Vec3> before = std::move(site_.landmarks);
  set_site_shapes();
  if (before == site_.landmarks) return;
  camera_ = 0;
  fit();
}

QString SceneView::drawing_path() const {
  return canvas_.drew_by_interop() ? "CUDA-GL interop" : "upload";
}

void SceneView::fit() {
  choose_view(view_ == View::kPlan || view_ == View::kSide ? view_ : View::kOrbit);
}

void SceneView::stand_in_for(const SceneView* other) {
  controls_->hide();
  if (other == nullptr) return;
  for (const QAction* action : other->actions()) {
    if (action->isCheckable()) findChild<QAction*>(action->objectName())->setChecked(action->isChecked());
  }
  view_ = other->view_;
  camera_ = other->camera_;
  viewpoint_ = other->viewpoint_;
  fitted_ = other->fitted_;
}

void SceneView::choose_view(View view) {
  if (view == View::kCamera && run_) {
    camera_ = view_ == View::kCamera ? (camera_ + 1) % run_->cameras().size()
                                     : workspace_.chosen_camera().value_or(camera_);
  }
  set_view(view);
  fitted_ = view != View::kFollow;
  place_viewpoint();
}

void SceneView::set_view(View view) {
  view_ = view;
  controls_->action(view).setChecked(true);
}

void SceneView::place_viewpoint() {
  if (!run_) return;
  viewpoint_.frame(site_.landmarks, view_ == View::kPlan   ? Direction::kAbove
                                    : view_ == View::kSide ? Direction::kSouth
                                                           : Direction::kOblique);
  if (view_ == View::kCamera) {
    const Camera& camera = run_->cameras()[camera_];
    viewpoint_.look_through(camera.pose(), corner_rays(camera));
  }
  if (view_ == View::kFollow) {
    const TrackPoint* track = find_track(run_->snapshot().fusion, workspace_.chosen_track());
    const double body_m = track != nullptr ? norm(track->extent_m) : 0;
    viewpoint_.set_distance_m(std::max(viewpoint_.distance_m() / 4, 2 * body_m));  // a body stays whole
  }
  update();
}

void SceneView::follow_chosen_track() {
  const bool chosen = workspace_.chosen_track().has_value();
  if (!chosen && view_ == View::kFollow) fit();
  controls_->action(View::kFollow).setEnabled(chosen);
  update();
}

void SceneView::follow_chosen_camera() {
  const std::optional<int> camera = workspace_.chosen_camera();
  if (!camera || view_ != View::kCamera) return;
  camera_ = *camera;
  place_viewpoint();
}

void SceneView::set_site_shapes() {
  site_ = site_shapes(run_->description().volume, run_->cameras());
  site_ground_ = theme().well;
  canvas_.set_shapes(Layer::kSite, site_.lines);
}

void SceneView::set_step_shapes(const TrackPoint* chosen) {
  const FusionResult& step = run_->snapshot().fusion;
  history_.add(step);
  canvas_.set_shapes(Layer::kHistory, controls_->shows(Shown::kHistory) ? history_.dots() : Shapes{});
  canvas_.set_shapes(Layer::kTrails, controls_->shows(Shown::kTrails)
                                         ? trail_shapes(step, run_->trails(), chosen)
                                         : Shapes{});
  Shapes guides;
  if (const auto& moment = run_->moment(); moment && moment->again && controls_->shows(Shown::kTrails))
    add_trails_again(guides, *moment->again, moment->trails_again);
  add_zones(guides, shown_zones(), step);
  add_body_boxes(guides, step);
  if (controls_->shows(Shown::kHeights)) add_height_lines(guides, step, site_.ground_z, chosen);
  if (controls_->shows(Shown::kUncertainty)) add_uncertainty(guides, step, viewpoint_);
  if (controls_->shows(Shown::kRays) && chosen != nullptr) add_rays(guides, *chosen, run_->cameras());
  canvas_.set_shapes(Layer::kGuides, guides);
}

std::span<const Zone> SceneView::shown_zones() const {
  if (!controls_->shows(Shown::kZones)) return {};
  return workspace_.site()->zones;
}

VoxelSet SceneView::shown_voxels() const {
  if (!controls_->shows(Shown::kVoxels)) return {};
  const FusionResult& step = run_->snapshot().fusion;
  return {step.voxels, step.device_voxels, run_->description().volume.min,
          static_cast<int>(run_->cameras().size())};
}

QString SceneView::caption(const TrackPoint* chosen) const {
  if (view_ == View::kCamera)
    return "Through " + QString::fromStdString(run_->description().site->cameras[camera_].name);
  if (view_ != View::kFollow) return {};
  return QString(chosen != nullptr ? "Following track %1" : "Track %1 has ended")
      .arg(workspace_.chosen_track().value_or(0));
}

void SceneView::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  if (!run_) {
    painter.fillRect(rect(), theme().well);
    return;
  }
  const bool cameras_move = std::ranges::any_of(run_->description().site->cameras, &SiteCamera::moves);
  if (site_ground_ != theme().well || cameras_move) set_site_shapes();
  const TrackPoint* chosen = find_track(run_->snapshot().fusion, workspace_.chosen_track());
  if (view_ == View::kFollow && chosen != nullptr) viewpoint_.centre_on(chosen->position);
  set_step_shapes(chosen);
  painter.drawImage(0, 0, canvas_.draw(shown_voxels(), viewpoint_, size(), devicePixelRatio()));
  marks_ = paint_annotations(painter, rect(),
                             {.run = *run_,
                              .viewpoint = viewpoint_,
                              .controls = *controls_,
                              .zones = shown_zones(),
                              .chosen = chosen,
                              .caption = caption(chosen),
                              .grid_step_m = site_.grid_step_m,
                              .with_heights = view_ == View::kSide});
}

void SceneView::resizeEvent(QResizeEvent*) {
  viewpoint_.set_size({static_cast<double>(width()), static_cast<double>(height())});
  if (fitted_) place_viewpoint();
}

void SceneView::mousePressEvent(QMouseEvent* event) {
  last_mouse_ = event->position();
  clicking_ = event->buttons() == Qt::LeftButton;
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons() == Qt::NoButton) return;
  const QPointF moved = event->position() - last_mouse_;
  if (clicking_ && moved.manhattanLength() < kLeastDragPx) return;
  clicking_ = false;
  last_mouse_ = event->position();
  if (view_ == View::kCamera) fit();
  const bool turning = event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier);
  if (turning && !viewpoint_.parallel()) {
    viewpoint_.orbit({moved.x(), moved.y()});
  } else {
    if (view_ == View::kFollow) set_view(View::kOrbit);
    viewpoint_.pan({moved.x(), moved.y()});
  }
  moved_by_user();
}

void SceneView::mouseReleaseEvent(QMouseEvent* event) {
  if (std::exchange(clicking_, false)) workspace_.choose_track(track_at(event->position()));
}

// Its first click has chosen the track under the pointer, or none.
void SceneView::mouseDoubleClickEvent(QMouseEvent* event) {
  last_mouse_ = event->position();
  clicking_ = false;
  if (event->button() == Qt::LeftButton && workspace_.chosen_track()) {
    choose_view(View::kFollow);
  } else {
    fit();
  }
}

void SceneView::wheelEvent(QWheelEvent* event) {
  if (view_ == View::kCamera) fit();
  viewpoint_.zoom(event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep},
                  {event->position().x(), event->position().y()});
  moved_by_user();
}

void SceneView::moved_by_user() {
  fitted_ = false;
  update();
}

std::optional<std::uint32_t> SceneView::track_at(QPointF point) const {
  std::optional<std::uint32_t> nearest;
  double reach_px = kPickReachPx;
  for (const TrackMark& mark : marks_) {
    const double distance_px = QLineF(mark.centre, point).length();
    if (distance_px >= reach_px) continue;
    reach_px = distance_px;
    nearest = mark.id;
  }
  return nearest;
}

}  // namespace voxwatch::ui
