// Which part of a picture a view shows. Its factor counts the screen's real pixels, so 1 is pixel for pixel
// at any scale factor. It leaves no gap beside a picture that could fill the view.
#pragma once

#include <QRect>
#include <optional>

#include "core/engine/inspection.h"
#include "ui/feeds/picture_map.h"

namespace voxwatch::ui {

class PictureZoom {
 public:
  explicit PictureZoom(PictureSize picture) : picture_(picture) {}

  void set_view(const QRect& view, double device_pixel_ratio);

  void fit();
  // What lies under the anchor stays there.
  void zoom_to(double factor, QPointF anchor);
  // It rests at 1:1 on the way past.
  void zoom_by(double notches, QPointF anchor);
  void pan(QPointF by);
  void centre_on(Vec2 pixel);

  double factor() const { return factor_.value_or(fitting_factor()); }
  PictureMap map() const;
  // The part of the view that the picture covers.
  QRect place() const;
  // What is in view, no finer than the screen can show. Nothing where the preview is nearly as good, as the
  // camera's thread pays for a crop with every frame.
  std::optional<CropRequest> crop_request(int camera, int preview_binning) const;

 private:
  double fitting_factor() const;
  double scale() const { return factor() / ratio_; }
  void keep_in_view();

  PictureSize picture_;
  QRectF view_{0, 0, 1, 1};
  double ratio_ = 1;
  std::optional<double> factor_;  // nothing while it follows the view's size
  QPointF centre_;                // in pixels from the picture's corner
};

}  // namespace voxwatch::ui
