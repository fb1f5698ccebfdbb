// A camera's picture at full size, in which landmarks are marked. Click to mark, drag a mark to move it, drag
// elsewhere to pan, and turn the wheel to zoom. GUI thread.
#pragma once

#include <QImage>
#include <QWidget>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/common/vector.h"

namespace voxwatch::ui {

class LandmarkPicture : public QWidget {
 public:
  struct Shown {
    int landmark = 0;
    Vec2 pixel;
    QString label;
    bool chosen = false, poor = false;
  };
  // `landmark` is that whose mark was taken hold of; nothing for a click elsewhere.
  using Marked = std::function<void(std::optional<int> landmark, Vec2 pixel)>;

  explicit LandmarkPicture(Marked marked);

  // `words` stand in for a null picture, with which the zoom ends.
  void set_picture(const QImage& picture, const QString& words = "");
  bool has_picture() const { return !picture_.isNull(); }
  void set_marks(std::vector<Shown> marks);
  // As in OpenCV, the first pixel's centre is (0, 0).
  QPointF point_of(Vec2 pixel) const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  double scale() const;
  QRectF place() const;
  Vec2 pixel_at(QPointF point) const;

  Marked marked_;
  QImage picture_;
  QString words_;
  std::vector<Shown> marks_;
  double zoom_ = 1;
  QPointF shift_;  // of the picture's middle from the widget's
  QPointF pressed_at_;
  std::optional<int> held_;
  bool dragged_ = false;
};

}  // namespace voxwatch::ui
