#include "ui/feeds/feed_wall.h"

#include <QHelpEvent>
#include <QToolTip>
#include <algorithm>
#include <utility>

#include "ui/feeds/wall_layout.h"

namespace voxwatch::ui {

FeedWall::FeedWall(QWidget* parent) : Panel(parent) {
  setObjectName("feeds");
  setMinimumSize(200, 160);
  setAttribute(Qt::WA_OpaquePaintEvent);
}

void FeedWall::set_run(std::shared_ptr<const LiveRun> run) {
  run_ = std::move(run);
  aspects_.clear();
  tiles_.clear();
  for (const Camera& camera : run_->cameras()) {
    aspects_.push_back(static_cast<double>(camera.size().width) / camera.size().height);
    tiles_.emplace_back(*run_, tiles_.size());
  }
  arrange();
  update();
}

int FeedWall::best_width(int most_px) const {
  return best_wall_width(aspects_, {most_px, height()});
}

bool FeedWall::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  QToolTip::showText(help->globalPos(), tooltip_at(help->pos()), this);
  return true;
}

void FeedWall::paintEvent(QPaintEvent*) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().window);
  if (tiles_.empty()) return;
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  const QRect tile = tiles_.front().place();
  const int side_px = std::max(tile.width(), tile.height());
  QFont small = font();
  small.setPixelSize(side_px < 200 ? 11 : 12);
  painter.setFont(small);
  const bool crowded = run_->snapshot().fusion.tracks.size() > 50;
  TrackRings rings(painter, std::clamp(side_px / (crowded ? 110.0 : 55.0), 2.5, 8.0));
  for (FeedTile& each : tiles_) each.paint(painter, rings);
}

void FeedWall::resizeEvent(QResizeEvent*) {
  arrange();
}

void FeedWall::arrange() {
  const std::vector<QRect> places = arrange_wall(aspects_, size());
  for (std::size_t i = 0; i < tiles_.size(); ++i) tiles_[i].set_place(places[i]);
}

QString FeedWall::tooltip_at(QPoint point) const {
  for (std::size_t i = 0; i < tiles_.size(); ++i) {
    if (tiles_[i].place().adjusted(0, -kCaptionPx, 0, 0).contains(point)) {
      return plain_tooltip(feed_health(*run_, i).summary());
    }
  }
  return {};
}

}  // namespace voxwatch::ui
