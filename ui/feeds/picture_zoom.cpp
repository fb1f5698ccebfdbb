#include "ui/feeds/picture_zoom.h"

#include <algorithm>
#include <cmath>

namespace voxwatch::ui {
namespace {

constexpr double kMostFactor = 32;
constexpr double kNotchesToDouble = 2;

double centre_within(double centre, double picture, double in_view) {
  return in_view >= picture ? picture / 2 : std::clamp(centre, in_view / 2, picture - in_view / 2);
}

}  // namespace

void PictureZoom::set_view(const QRect& view, double device_pixel_ratio) {
  view_ = QRectF(view.topLeft(), view.size().expandedTo({1, 1}));
  ratio_ = device_pixel_ratio;
  keep_in_view();
}

void PictureZoom::fit() {
  factor_.reset();
  keep_in_view();
}

void PictureZoom::zoom_to(double factor, QPointF anchor) {
  const QPointF reach = anchor - view_.center();
  const QPointF anchored = centre_ + reach / scale();
  const double fitting = fitting_factor();
  factor_ = std::clamp(factor, std::min(fitting, 1.0), std::max(fitting, kMostFactor));
  if (factor_ == fitting) factor_.reset();
  centre_ = anchored - reach / scale();
  keep_in_view();
}

void PictureZoom::zoom_by(double notches, QPointF anchor) {
  const double wanted = factor() * std::exp2(notches / kNotchesToDouble);
  const bool reaches_one = (factor() - 1) * (wanted - 1) < 0 || std::abs(wanted - 1) < 1e-6;
  zoom_to(reaches_one ? 1 : wanted, anchor);
}

void PictureZoom::pan(QPointF by) {
  centre_ -= by / scale();
  keep_in_view();
}

void PictureZoom::centre_on(Vec2 pixel) {
  centre_ = {pixel.x + 0.5, pixel.y + 0.5};
  keep_in_view();
}

PictureMap PictureZoom::map() const {
  return {view_.center() - centre_ * scale(), {scale(), scale()}};
}

QRect PictureZoom::place() const {
  return (map().area_of(0, 0, picture_.width, picture_.height) & view_).toRect();
}

std::optional<CropRequest> PictureZoom::crop_request(int camera, int preview_binning) const {
  const int binning = std::max(1, static_cast<int>(1 / factor()));
  if (2 * binning > preview_binning) return std::nullopt;
  const Vec2 first = map().pixel_at(view_.topLeft());
  const Vec2 last = map().pixel_at(view_.bottomRight());
  const auto within = [](double pixel, int side) { return std::clamp(static_cast<int>(pixel), 0, side - 1); };
  // The engine cuts off what fills no whole bin.
  const PixelBox box{within(first.x - 1, picture_.width), within(first.y - 1, picture_.height),
                     within(last.x + 1 + binning, picture_.width),
                     within(last.y + 1 + binning, picture_.height)};
  const int longer = std::max(box.right - box.left, box.bottom - box.top) + 1;
  return CropRequest{camera, box, (longer + binning - 1) / binning};
}

double PictureZoom::fitting_factor() const {
  return ratio_ * std::min(view_.width() / picture_.width, view_.height() / picture_.height);
}

void PictureZoom::keep_in_view() {
  centre_ = {centre_within(centre_.x(), picture_.width, view_.width() / scale()),
             centre_within(centre_.y(), picture_.height, view_.height() / scale())};
}

}  // namespace voxwatch::ui
