#include "ui/system/worker_board.h"

#include <QApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <algorithm>
#include <utility>

#include "core/files/words.h"
#include "core/settings/flow_text.h"
#include "ui/theme/theme.h"

namespace voxwatch::ui {
namespace {

constexpr int kGapPx = 4, kPadPx = 6, kBarPx = 6, kLongestNamePx = 110;

std::optional<int> index_at(const std::vector<QRect>& places, QPoint point) {
  const auto found = std::ranges::find_if(places, [&](const QRect& place) { return place.contains(point); });
  return found == places.end() ? std::nullopt : std::optional(static_cast<int>(found - places.begin()));
}

}  // namespace

bool WorkerBoard::Drag::has_begun() const {
  return (to - from).manhattanLength() >= QApplication::startDragDistance();
}

WorkerBoard::WorkerBoard(Workspace& workspace) : workspace_(workspace) {
  setObjectName("workers");
  setAccessibleName("Workers and their cameras");
  QSizePolicy policy(QSizePolicy::Preferred, QSizePolicy::Preferred);
  policy.setHeightForWidth(true);
  setSizePolicy(policy);
}

void WorkerBoard::show_regime(std::shared_ptr<const Regime> regime) {
  if (regime && regime->cameras.size() != workspace_.site()->cameras.size()) regime.reset();
  if (regime == regime_) return;
  const int height_before = heightForWidth(width());
  regime_ = std::move(regime);
  if (!regime_) drag_.reset();
  if (heightForWidth(width()) != height_before) updateGeometry();
  update();
}

WorkerBoard::Plan WorkerBoard::plan(int width) const {
  Plan plan;
  if (!regime_) return plan;
  const int line = fontMetrics().height() + kGapPx;
  plan.cameras.resize(regime_->cameras.size());
  for (int worker = 0; worker < std::ssize(regime_->workers); ++worker) {
    QPoint next(kPadPx, plan.height + kPadPx + line + kBarPx + kPadPx);
    for (int camera = 0; camera < std::ssize(regime_->cameras); ++camera) {
      if (regime_->cameras[camera].worker != worker) continue;
      const int length = fontMetrics().horizontalAdvance(label_of(camera)) + 2 * kPadPx;
      if (next.x() > kPadPx && next.x() + length > width - kPadPx) next = {kPadPx, next.y() + line + kGapPx};
      plan.cameras[camera] = {next, QSize(length, line)};
      next.rx() += length + kGapPx;
    }
    plan.workers.emplace_back(0, plan.height, width, next.y() + line + kPadPx - plan.height);
    plan.height = plan.workers.back().bottom() + 1 + kGapPx;
  }
  return plan;
}

QString WorkerBoard::label_of(int camera) const {
  const CameraRegime& state = regime_->cameras[camera];
  const std::vector<SiteCamera>& cameras = workspace_.site()->cameras;
  const QString name = camera < std::ssize(cameras) ? QString::fromStdString(cameras[camera].name) : "";
  return (state.pinned ? "● " : "") + fontMetrics().elidedText(name, Qt::ElideMiddle, kLongestNamePx) +
         (state.coarseness > 1 ? QString(" 1/%1").arg(state.coarseness) : "");
}

QString WorkerBoard::help_on(int camera) const {
  const CameraRegime& state = regime_->cameras[camera];
  QStringList lines{QString("%1% of its worker").arg(100 * state.load, 0, 'f', 0)};
  if (state.is_priority) lines << "A priority camera";
  if (state.shed) lines << "Left out, as there is too much work";
  if (state.drop_rate > 0)
    lines << QString("%1% of its frames are dropped").arg(100 * state.drop_rate, 0, 'f', 0);
  if (!state.movable) return lines.join('\n') + "\nIt cannot move: it is a table, or is decoded on its GPU";
  if (workspace_.is_locked()) return lines.join('\n') + '\n' + workspace_.lock();
  return lines.join('\n') +
         (state.pinned ? "\nPinned; a double click frees it" : "\nDrag it to a worker to pin it");
}

std::optional<int> WorkerBoard::camera_at(QPoint point) const {
  const auto camera = index_at(plan(width()).cameras, point);
  return camera && regime_->cameras[*camera].movable && !workspace_.is_locked() ? camera : std::nullopt;
}

void WorkerBoard::pin(int camera, std::optional<int> worker) {
  if (!regime_ || camera >= std::ssize(regime_->cameras) || worker >= std::ssize(regime_->workers)) return;
  Settings settings = workspace_.settings();
  const std::string& name = workspace_.site()->cameras[camera].name;
  std::vector<TextPair> pins = pairs_in(settings.adaptive.balancing.pinned);
  std::erase_if(pins, [&](const TextPair& one) {
    return one.first == lower_case(name) || one.first == std::to_string(camera);
  });
  if (worker) pins.emplace_back(lower_case(name), regime_->workers[*worker].name);
  settings.adaptive.balancing.pinned = flow_map(pins);
  workspace_.set_settings(settings);
}

bool WorkerBoard::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* asked = static_cast<QHelpEvent*>(event);
  const Plan places = plan(width());
  QString text;
  if (const auto worker = index_at(places.workers, asked->pos()))
    text = QString::fromStdString(regime_->workers[*worker].detail);
  if (const auto camera = index_at(places.cameras, asked->pos())) text = help_on(*camera);
  QToolTip::showText(asked->globalPos(), text.isEmpty() ? text : plain_tooltip(text), this);
  return true;
}

void WorkerBoard::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const Plan places = plan(width());
  const bool dragging = drag_ && drag_->has_begun();
  for (std::size_t i = 0; i < places.workers.size(); ++i) {
    painter.setPen(dragging && places.workers[i].contains(drag_->to) ? QPen(theme().accent) : Qt::NoPen);
    painter.setBrush(theme().well);
    painter.drawRoundedRect(places.workers[i], 4, 4);
    paint_worker(painter, regime_->workers[i], places.workers[i].adjusted(kPadPx, kPadPx, -kPadPx, 0));
  }
  for (int i = 0; i < std::ssize(places.cameras); ++i) {
    if (!dragging || drag_->camera != i) paint_camera(painter, i, places.cameras[i]);
  }
  if (dragging)
    paint_camera(painter, drag_->camera, places.cameras[drag_->camera].translated(drag_->to - drag_->from));
}

void WorkerBoard::paint_worker(QPainter& painter, const WorkerRegime& worker, const QRect& place) const {
  const QRect heading(place.topLeft(), QSize(place.width(), fontMetrics().height()));
  QStringList state{QString("%1%").arg(100 * worker.load, 0, 'f', 0)};
  if (worker.streams) state.prepend(QString("%1 streams").arg(*worker.streams));
  if (worker.standby) state.prepend("standby");
  painter.setPen(theme().text);
  painter.drawText(heading, Qt::AlignLeft, QString::fromStdString(worker.name));
  painter.setPen(worker.failed ? theme().fault : theme().muted);
  painter.drawText(heading, Qt::AlignRight, worker.failed ? "failed" : state.join(", "));
  QRect bar(heading.bottomLeft() + QPoint(0, kGapPx), QSize(place.width(), kBarPx));
  painter.fillRect(bar, theme().raised);
  bar.setWidth(static_cast<int>(worker.load * bar.width()));
  painter.fillRect(bar, theme().accent);
}

void WorkerBoard::paint_camera(QPainter& painter, int camera, const QRect& place) const {
  const CameraRegime& state = regime_->cameras[camera];
  painter.setPen(state.is_priority ? theme().accent : theme().border);
  painter.setBrush(state.shed ? theme().well : theme().raised);
  painter.drawRoundedRect(QRectF(place).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
  QFont lettering = font();
  lettering.setStrikeOut(state.shed);
  painter.setFont(lettering);
  painter.setPen(state.shed ? theme().warning : theme().text);
  painter.drawText(place, Qt::AlignCenter, label_of(camera));
  painter.setFont(font());
}

void WorkerBoard::mousePressEvent(QMouseEvent* event) {
  const auto camera = camera_at(event->pos());
  if (camera && event->button() == Qt::LeftButton) drag_ = Drag{*camera, event->pos(), event->pos()};
}

void WorkerBoard::mouseMoveEvent(QMouseEvent* event) {
  if (!drag_) return;
  drag_->to = event->pos();
  update();
}

void WorkerBoard::mouseReleaseEvent(QMouseEvent* event) {
  std::optional<Drag> drag = std::exchange(drag_, std::nullopt);
  if (!drag) return;
  drag->to = event->pos();
  const auto worker = index_at(plan(width()).workers, event->pos());
  if (worker && drag->has_begun() && !regime_->workers[*worker].failed) pin(drag->camera, worker);
  update();
}

void WorkerBoard::mouseDoubleClickEvent(QMouseEvent* event) {
  if (const auto camera = camera_at(event->pos())) pin(*camera, std::nullopt);
}

void WorkerBoard::contextMenuEvent(QContextMenuEvent* event) {
  const auto camera = camera_at(event->pos());
  if (!camera) return;
  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  for (int i = 0; i < std::ssize(regime_->workers); ++i) {
    const WorkerRegime& worker = regime_->workers[i];
    menu->addAction("Pin to " + QString::fromStdString(worker.name), this, [=, this] { pin(*camera, i); })
        ->setEnabled(!worker.failed);
  }
  menu->addAction("Free", this, [=, this] { pin(*camera, std::nullopt); })
      ->setEnabled(regime_->cameras[*camera].pinned);
  menu->popup(event->globalPos());
}

}  // namespace voxwatch::ui
