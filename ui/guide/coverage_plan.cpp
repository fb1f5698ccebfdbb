#include "ui/guide/coverage_plan.h"

#include <QMouseEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/guide/fields.h"
#include "ui/models/round_steps.h"
#include "ui/theme/markers.h"

namespace voxwatch::ui {
namespace {

constexpr int kBands = 8;
constexpr int kMarginPx = 10, kLinePx = 28;

QColor colour_of(int band) {
  if (band == 0) return theme().well;
  return mixed(mixed(theme().well, theme().few_cameras, 0.6), theme().many_cameras,
               (band - 1.0) / (kBands - 1));
}

}  // namespace

CoveragePlan::CoveragePlan() {
  setObjectName("coverage_plan");
  setMinimumSize(400, 280);
  setMouseTracking(true);
}

void CoveragePlan::set_slice(std::shared_ptr<const RigSurvey> rig, CoverageSlice slice) {
  rig_ = std::move(rig);
  slice_ = std::move(slice);
  shade();
}

void CoveragePlan::set_measure(Measure measure) {
  measure_ = measure;
  shade();
}

std::optional<double> CoveragePlan::figure_of(const Coverage& coverage) const {
  if (measure_ == Measure::kError) return coverage.error_m;
  const double figure = measure_ == Measure::kPixels ? coverage.pixels_on_target : coverage.cameras;
  return figure > 0 ? std::optional(figure) : std::nullopt;
}

QString CoveragePlan::words_for(double figure) const {
  if (measure_ == Measure::kError) return length_words(figure);
  if (measure_ == Measure::kPixels) return rounded(figure, 2) + " px";
  return QString(figure == 1 ? "%1 camera" : "%1 cameras").arg(figure);
}

// By ratios, and without the few cells beside a camera or a baseline, which would take all the colours.
void CoveragePlan::shade() {
  std::vector<double> figures;
  for (const Coverage& cell : slice_.cells) {
    if (const auto figure = figure_of(cell)) figures.push_back(*figure);
  }
  std::ranges::sort(figures);
  if (measure_ == Measure::kError) std::ranges::reverse(figures);
  const std::size_t outliers = measure_ == Measure::kCameras ? 0 : figures.size() / 50;
  worst_ = figures.empty() ? 0 : figures[outliers];
  best_ = figures.empty() ? 0 : figures[figures.size() - 1 - outliers];
  bands_ = QImage(slice_.columns, slice_.rows, QImage::Format_Indexed8);
  for (int i = 0; i < std::ssize(slice_.cells); ++i) {
    const auto figure = figure_of(slice_.cells[i]);
    const double share =
        figure && best_ != worst_ ? std::log(*figure / worst_) / std::log(best_ / worst_) : 1;
    bands_.scanLine(slice_.rows - 1 - i / slice_.columns)[i % slice_.columns] =
        figure ? std::clamp(1 + static_cast<int>(share * kBands), 1, kBands) : 0;
  }
  update();
}

QRectF CoveragePlan::place() const {
  const QRectF room = rect().adjusted(kMarginPx, kLinePx, -kMarginPx, -kLinePx);
  QRectF place({}, QSizeF(slice_.box.size().x, slice_.box.size().y).scaled(room.size(), Qt::KeepAspectRatio));
  place.moveCenter(room.center());
  return place;
}

QPointF CoveragePlan::point_of(Vec3 world) const {
  return place().bottomLeft() + QPointF(world.x - slice_.box.min.x, slice_.box.min.y - world.y) *
                                    (place().width() / slice_.box.size().x);
}

void CoveragePlan::draw_rig(QPainter& painter) const {
  constexpr double kAimPx = 18;
  const QRectF volume = QRectF(point_of(rig_->volume->min), point_of(rig_->volume->max)).normalized();
  for (const QPen& pen : {QPen(theme().well, 3), QPen(theme().text, 1.2)}) {
    painter.setPen(pen);
    painter.drawRect(volume);
  }
  Labels labels(painter, place().adjusted(-kMarginPx, 0, kMarginPx, 0));
  for (qsizetype i = 0; i < rig_->names.size(); ++i) {
    const Pose& pose = rig_->cameras[i].pose();
    const QPointF at = point_of(pose.position);
    if (!place().contains(at)) continue;
    const Vec3 ahead = pose.camera_from_world.rows[2];
    painter.setPen(QPen(theme().text, 1.4));
    painter.drawLine(at, at + QPointF(ahead.x, -ahead.y) * kAimPx);
    painter.setPen(QPen(theme().text, 7, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(at);
    labels.draw_below(rig_->names[i], theme().text, at, 7);
  }
  labels.draw("volume", theme().muted, volume.topLeft(), 2);
}

void CoveragePlan::draw_legend(QPainter& painter) const {
  constexpr int kBandPx = 16, kBarPx = 50;
  QRect room(kMarginPx, height() - kLinePx, width() - 2 * kMarginPx, kLinePx);
  const int middle = room.center().y();
  const double metre_px = place().width() / slice_.box.size().x;
  const double bar_m = round_step(kBarPx / metre_px);
  painter.setPen(theme().muted);
  painter.drawLine(room.left(), middle, room.left() + qRound(bar_m * metre_px), middle);
  painter.drawText(room.adjusted(qRound(bar_m * metre_px) + 6, 0, 0, 0), Qt::AlignVCenter,
                   QString::number(bar_m) + " m");
  if (best_ == 0) return painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, "Not seen at this height");
  painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, words_for(best_));
  room.adjust(0, 0, -fontMetrics().horizontalAdvance(words_for(best_)) - 6, 0);
  for (int band = kBands; band > 0; --band) {
    room.adjust(0, 0, -kBandPx, 0);
    painter.fillRect(room.right(), middle - 4, kBandPx, 9, colour_of(band));
  }
  painter.drawText(room.adjusted(0, 0, -6, 0), Qt::AlignRight | Qt::AlignVCenter, words_for(worst_));
}

QString CoveragePlan::words_at(QPointF point) const {
  const double across = (point.x() - place().left()) / place().width();
  const double up = (place().bottom() - point.y()) / place().height();
  const Coverage& cell =
      slice_.cells[std::min(static_cast<int>(up * slice_.rows), slice_.rows - 1) * slice_.columns +
                   std::min(static_cast<int>(across * slice_.columns), slice_.columns - 1)];
  const int decimals = slice_.box.longest_side() < 10 ? 3 : 1;
  return QString("x %1, y %2 m: seen by %3, %4 px on target, %5")
      .arg(slice_.box.min.x + across * slice_.box.size().x, 0, 'f', decimals)
      .arg(slice_.box.min.y + up * slice_.box.size().y, 0, 'f', decimals)
      .arg(cell.cameras)
      .arg(rounded(cell.pixels_on_target, 2),
           cell.error_m ? "error " + length_words(*cell.error_m) : "no position");
}

void CoveragePlan::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().well);
  if (slice_.cells.empty()) return;
  bands_.setColorCount(kBands + 1);
  for (int band = 0; band <= kBands; ++band) bands_.setColor(band, colour_of(band).rgb());
  painter.drawImage(place(), bands_);
  draw_legend(painter);
  const bool pointed = pointer_ && place().contains(*pointer_);
  painter.setPen(pointed ? theme().text : theme().muted);
  painter.drawText(
      QRect(kMarginPx, 0, width(), kLinePx), Qt::AlignVCenter,
      pointed ? words_at(*pointer_) : "From above, with y up the page. Point at a place for its figures.");
  painter.setRenderHint(QPainter::Antialiasing);
  draw_rig(painter);
}

void CoveragePlan::mouseMoveEvent(QMouseEvent* event) {
  pointer_ = event->position();
  update();
}

void CoveragePlan::leaveEvent(QEvent*) {
  pointer_.reset();
  update();
}

}  // namespace voxwatch::ui
