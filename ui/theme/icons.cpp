#include "ui/theme/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <utility>

#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

class TintedIcon : public QIconEngine {
 public:
  explicit TintedIcon(QIcon shape) : shape_(std::move(shape)) {}

  QIconEngine* clone() const override { return new TintedIcon(shape_); }

  QPixmap scaledPixmap(const QSize& size, QIcon::Mode mode, QIcon::State, qreal scale) override {
    QPixmap tinted = shape_.pixmap(size, scale);
    if (tinted.isNull()) return tinted;
    QPainter painter(&tinted);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(tinted.rect(),
                     mixed(theme().window, theme().text, mode == QIcon::Disabled ? 0.3 : 0.85));
    painter.end();
    return tinted;
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    return scaledPixmap(size, mode, state, 1);
  }

  void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State state) override {
    painter->drawPixmap(box, scaledPixmap(box.size(), mode, state, painter->device()->devicePixelRatio()));
  }

 private:
  QIcon shape_;
};

}  // namespace

QIcon themed_icon(const QString& name) {
  return QIcon(new TintedIcon(QIcon(":/icons/" + name + ".svg")));
}

}  // namespace voxwatch::ui
