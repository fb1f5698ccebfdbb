#include "ui/guide/landmark_picture.h"

#include <QMouseEvent>
#include <algorithm>
#include <cmath>
#include <utility>

#include "ui/theme/markers.h"

namespace voxwatch::ui {
namespace {

constexpr double kMarkPx = 7;

}  // namespace

LandmarkPicture::LandmarkPicture(Marked marked) : marked_(std::move(marked)) {
  setObjectName("landmark_picture");
  setMinimumSize(320, 180);
  setCursor(Qt::CrossCursor);
  setFocusPolicy(Qt::ClickFocus);  // which ends the typing of a place
}

void LandmarkPicture::set_picture(const QImage& picture, const QString& words) {
  picture_ = picture;
  words_ = words;
  if (picture.isNull()) zoom_ = 1;
  update();
}

void LandmarkPicture::set_marks(std::vector<Shown> marks) {
  marks_ = std::move(marks);
  update();
}

double LandmarkPicture::scale() const {
  return zoom_ * std::min(1.0 * width() / picture_.width(), 1.0 * height() / picture_.height());
}

QRectF LandmarkPicture::place() const {
  QRectF place({}, QSizeF(picture_.size()) * scale());
  const QSizeF slack = ((place.size() - size()) / 2).expandedTo({0, 0});
  place.moveCenter(QRectF(rect()).center() +
                   QPointF(std::clamp(shift_.x(), -slack.width(), slack.width()),
                           std::clamp(shift_.y(), -slack.height(), slack.height())));
  return place;
}

QPointF LandmarkPicture::point_of(Vec2 pixel) const {
  return place().topLeft() + QPointF(pixel.x + 0.5, pixel.y + 0.5) * scale();
}

Vec2 LandmarkPicture::pixel_at(QPointF point) const {
  const QPointF within = (point - place().topLeft()) / scale();
  return {std::clamp(within.x(), 0.0, 1.0 * picture_.width()) - 0.5,
          std::clamp(within.y(), 0.0, 1.0 * picture_.height()) - 0.5};
}

void LandmarkPicture::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().well);
  if (!has_picture()) {
    painter.setPen(theme().muted);
    painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap, words_);
    return;
  }
  painter.setRenderHint(QPainter::SmoothPixmapTransform, scale() < 4);
  painter.drawImage(place(), picture_);
  painter.setRenderHint(QPainter::Antialiasing);
  Labels labels(painter, rect());
  const auto colour_of = [](const Shown& mark) {
    return mark.poor ? theme().warning : mark.chosen ? theme().accent : theme().text;
  };
  for (const Shown& mark : marks_) {
    const QPointF at = point_of(mark.pixel);
    for (const QPen& pen : {QPen(theme().well, 4), QPen(colour_of(mark), mark.chosen ? 2.2 : 1.4)}) {
      painter.setPen(pen);
      painter.drawEllipse(at, kMarkPx, kMarkPx);
      for (const QPointF arm : {QPointF(1, 0), {-1, 0}, {0, 1}, {0, -1}})
        painter.drawLine(at + arm * 4, at + arm * kMarkPx);
    }
    labels.keep_clear(QRectF(at, at).adjusted(-kMarkPx, -kMarkPx, kMarkPx, kMarkPx));
  }
  for (const Shown& mark : marks_)
    labels.draw(mark.label, colour_of(mark), point_of(mark.pixel), kMarkPx + 2);
}

void LandmarkPicture::mousePressEvent(QMouseEvent* event) {
  if (!has_picture()) return;
  pressed_at_ = event->position();
  shift_ = place().center() - QRectF(rect()).center();
  dragged_ = false;
  held_.reset();
  const auto under = std::ranges::find_if(marks_, [&](const Shown& mark) {
    return QLineF(point_of(mark.pixel), pressed_at_).length() <= kMarkPx;
  });
  if (under == marks_.end() || event->button() != Qt::LeftButton) return;
  held_ = under->landmark;
  marked_(held_, under->pixel);
}

void LandmarkPicture::mouseMoveEvent(QMouseEvent* event) {
  constexpr double kLeastDragPx = 4;
  dragged_ = dragged_ || (event->position() - pressed_at_).manhattanLength() >= kLeastDragPx;
  if (!has_picture() || !dragged_) return;
  if (held_) return marked_(held_, pixel_at(event->position()));
  shift_ += event->position() - std::exchange(pressed_at_, event->position());
  update();
}

void LandmarkPicture::mouseReleaseEvent(QMouseEvent* event) {
  if (has_picture() && !held_ && !dragged_ && event->button() == Qt::LeftButton &&
      place().contains(event->position()))
    marked_(std::nullopt, pixel_at(event->position()));
}

void LandmarkPicture::wheelEvent(QWheelEvent* event) {
  constexpr double kMostScale = 24, kAngleToDouble = 240;
  if (!has_picture()) return;
  const QPointF reach = (event->position() - place().center()) / zoom_;
  zoom_ = std::clamp(zoom_ * std::exp2(event->angleDelta().y() / kAngleToDouble), 1.0,
                     std::max(1.0, kMostScale * zoom_ / scale()));
  shift_ = event->position() - reach * zoom_ - QRectF(rect()).center();
  update();
}

}  // namespace voxwatch::ui
