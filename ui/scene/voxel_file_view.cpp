#include "ui/scene/voxel_file_view.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QMouseEvent>
#include <QSlider>
#include <cmath>

#include "ui/scene/legends.h"
#include "ui/theme/markers.h"

namespace voxwatch::ui {
namespace {

// The canvas shades voxels by cameras, from two to all. Here those stand for levels of brightness.
constexpr int kLeastShade = 2;
constexpr int kMostShade = 34;
constexpr int kSliderSteps = 100;

Box box_of(const VoxelGrid& grid) {
  return {grid.corner(), grid.centre * 2 - grid.corner()};
}

}  // namespace

VoxelFileView::VoxelFileView(const QString& name, VoxelSummary summary, QWidget* parent)
    : QWidget(parent, Qt::Window), summary_(std::move(summary)), slider_(new QSlider(Qt::Horizontal, this)) {
  setWindowTitle(name + " - Voxwatch");
  setMinimumSize(640, 400);
  resize(1100, 750);
  const std::vector<LitVoxel>& lit = summary_.brightest;
  for (const LitVoxel& voxel : lit) {
    const double share =
        std::log(voxel.value / lit.back().value) / (std::log(lit.front().value / lit.back().value) + 1e-9);
    const auto shade = static_cast<int>(std::lround(std::lerp(kLeastShade, kMostShade, share)));
    voxels_.push_back({voxel.centre, static_cast<float>(summary_.grid.voxel_m), shade});
  }
  slider_->setRange(0, kSliderSteps);
  slider_->setValue(kSliderSteps);
  slider_->setFixedWidth(200);
  slider_->setAccessibleName("Voxels shown");
  connect(slider_, &QSlider::valueChanged, this, qOverload<>(&QWidget::update));
  auto* row = new QHBoxLayout(this);
  row->addStretch();
  row->addWidget(new QLabel("Voxels shown", this), 0, Qt::AlignTop);
  row->addWidget(slider_, 0, Qt::AlignTop);
  canvas_.begin(summary_.grid.centre, std::nullopt);
}

std::size_t VoxelFileView::shown() const {
  if (voxels_.empty()) return 0;
  return std::lround(std::pow(voxels_.size(), 1.0 * slider_->value() / kSliderSteps));
}

QString VoxelFileView::caption() const {
  const VoxelGrid& grid = summary_.grid;
  const QString size = QString("%1³ voxels of %2 m").arg(grid.side).arg(grid.voxel_m);
  if (voxels_.empty()) return size + "; none is lit";
  return QString("%1; the brightest %2 of %3 that are lit; sum %4")
      .arg(size)
      .arg(shown())
      .arg(summary_.lit)
      .arg(summary_.sum, 0, 'g', 4);
}

void VoxelFileView::fit() {
  Box bounds = voxels_.empty() ? box_of(summary_.grid) : Box{voxels_[0].centre, voxels_[0].centre};
  for (const Voxel& voxel : std::span(voxels_).first(shown()))
    bounds = bounds.joined({voxel.centre, voxel.centre});
  bounds = bounds.grown(5 * summary_.grid.voxel_m);
  std::array<Vec3, 8> corners;
  for (int index = 0; index < 8; ++index) corners[index] = bounds.corner(index);
  viewpoint_.frame(corners);
  fitted_ = true;
  update();
}

void VoxelFileView::paintEvent(QPaintEvent*) {
  const SiteShapes site = site_shapes(box_of(summary_.grid), {});
  canvas_.set_shapes(Layer::kSite, site.lines);
  const VoxelSet voxels{.on_host = std::span(voxels_).first(shown()), .site_cameras = kMostShade};
  QPainter painter(this);
  painter.drawImage(0, 0, canvas_.draw(voxels, viewpoint_, size(), devicePixelRatio()));
  painter.setRenderHint(QPainter::Antialiasing);
  draw_plate(painter, {QPointF(kViewMarginPx, kViewMarginPx), plate_size(painter, caption())}, caption(),
             theme().text);
  paint_compass(painter, rect(), viewpoint_);
  paint_scale(painter, rect(), viewpoint_, site.grid_step_m);
  if (voxels_.empty()) return;
  paint_legend(painter);
  const Vec3 peak = voxels_.front().centre;
  const auto pixel = viewpoint_.project(peak);
  if (!pixel) return;
  constexpr double kRingPx = 9;
  painter.setPen(QPen(theme().accent, 1.5));
  painter.drawEllipse(QPointF(pixel->x, pixel->y), kRingPx, kRingPx);
  // The file does not say where its grid lies.
  const Vec3 offset = peak - summary_.grid.centre;
  Labels(painter, rect())
      .draw(QString("Brightest: (%1, %2, %3) m from the grid's centre")
                .arg(offset.x)
                .arg(offset.y)
                .arg(offset.z),
            theme().accent, {pixel->x, pixel->y}, kRingPx + 3);
}

void VoxelFileView::paint_legend(QPainter& painter) const {
  constexpr double kRampPx = 90;
  const QString least = QString("Grey levels, from %1").arg(summary_.brightest.back().value);
  const QString most = QString("to %1").arg(summary_.brightest.front().value);
  QRectF end({}, plate_size(painter, most));
  end.moveBottomRight(QPointF(width() - kViewMarginPx, height() - kViewMarginPx));
  const QRectF ramp(end.left() - kRampPx - 3, end.center().y() - 4, kRampPx, 7);
  QRectF start({}, plate_size(painter, least));
  start.moveBottomRight(QPointF(ramp.left() - 3, end.bottom()));
  QLinearGradient gradient(ramp.topLeft(), ramp.topRight());
  gradient.setStops({{0, theme().few_cameras}, {1, theme().many_cameras}});
  painter.fillRect(ramp, gradient);
  draw_plate(painter, start, least, theme().muted);
  draw_plate(painter, end, most, theme().muted);
}

void VoxelFileView::resizeEvent(QResizeEvent*) {
  viewpoint_.set_size({static_cast<double>(width()), static_cast<double>(height())});
  if (fitted_) fit();
}

void VoxelFileView::mousePressEvent(QMouseEvent* event) {
  last_mouse_ = event->position();
}

void VoxelFileView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF moved = event->position() - std::exchange(last_mouse_, event->position());
  if (event->buttons() == Qt::LeftButton && !event->modifiers().testFlag(Qt::ShiftModifier)) {
    viewpoint_.orbit({moved.x(), moved.y()});
  } else {
    viewpoint_.pan({moved.x(), moved.y()});
  }
  fitted_ = false;
  update();
}

void VoxelFileView::mouseDoubleClickEvent(QMouseEvent*) {
  fit();
}

void VoxelFileView::wheelEvent(QWheelEvent* event) {
  viewpoint_.zoom(event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep},
                  {event->position().x(), event->position().y()});
  fitted_ = false;
  update();
}

}  // namespace voxwatch::ui
