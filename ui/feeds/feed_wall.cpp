#include "ui/feeds/feed_wall.h"

#include <QHelpEvent>
#include <QToolBar>
#include <QToolTip>
#include <algorithm>
#include <utility>

#include "ui/feeds/enlarged_feed.h"
#include "ui/feeds/wall_layout.h"
#include "ui/models/workspace.h"

namespace voxwatch::ui {
namespace {

constexpr int kBarPx = 28;
constexpr int kLeastThumbnailPx = 30;

}  // namespace

FeedWall::FeedWall(Workspace& workspace, QWidget* parent)
    : Panel(parent),
      workspace_(workspace),
      commands_(*this, look_),
      enlarged_(new EnlargedFeed(workspace, look_, commands_, this)) {
  setObjectName("feeds");
  setMinimumSize(260, 200);
  setAttribute(Qt::WA_OpaquePaintEvent);
  connect(&workspace, &Workspace::camera_chosen, this, &FeedWall::follow_chosen_camera);
  connect(&workspace, &Workspace::track_chosen, this, [this] { update(); });
  connect(&workspace, &Workspace::site_edited, this, [this] { update(); });
  connect(&workspace, &Workspace::draft_changed, this, &FeedWall::follow_lock);
  connect(commands_.all_cameras, &QAction::triggered, this,
          [this] { workspace_.choose_camera(std::nullopt); });
  connect(commands_.next_camera, &QAction::triggered, this, [this] {
    workspace_.choose_camera((workspace_.chosen_camera().value_or(-1) + 1) % static_cast<int>(tiles_.size()));
    enlarged_->setFocus();
  });
  // Masks are drawn on an enlarged feed.
  connect(commands_.edit_masks, &QAction::toggled, this, [this](bool on) {
    if (on && !workspace_.chosen_camera()) workspace_.choose_camera(0);
    arrange();
    update();
  });
  commands_.thermal->setVisible(false);
  follow_chosen_camera();
}

void FeedWall::set_run(std::shared_ptr<const LiveRun> run) {
  run_ = std::move(run);
  aspects_.clear();
  tiles_.clear();
  for (const Camera& camera : run_->cameras()) {
    aspects_.push_back(static_cast<double>(camera.size().width) / camera.size().height);
    tiles_.emplace_back(*run_, workspace_, look_, tiles_.size());
  }
  follow_chosen_camera();
}

void FeedWall::refresh() {
  if (!run_) return;
  commands_.thermal->setVisible(std::ranges::any_of(run_->snapshot().cameras, [](const CameraStatus& camera) {
    return camera.preview && camera.preview->bits > 8;
  }));
  enlarged_->refresh();
  update();
}

int FeedWall::best_width(int most_px) const {
  return best_wall_width(aspects_, {most_px, height() - kBarPx});
}

bool FeedWall::event(QEvent* event) {
  if (event->type() != QEvent::ToolTip) return QWidget::event(event);
  const auto* help = static_cast<QHelpEvent*>(event);
  const auto camera = camera_at(help->pos());
  const QString tip =
      camera ? plain_tooltip(feed_health(*run_, *camera).summary() + "\nDouble-click to zoom or draw masks")
             : "";
  QToolTip::showText(help->globalPos(), tip, this);
  return true;
}

void FeedWall::paintEvent(QPaintEvent* event) {
  QPainter painter(this);
  painter.fillRect(rect(), theme().window);
  if (tiles_.empty()) return;
  painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
  const QRect tile = tiles_.front().place();
  const int side_px = std::max(tile.width(), tile.height());
  QFont small = font();
  small.setPixelSize(side_px < 240 ? 11 : 12);
  painter.setFont(small);
  const bool crowded = run_->snapshot().fusion.tracks.size() > 50;
  TrackRings rings(painter, std::clamp(side_px / (crowded ? 110.0 : 55.0), 2.5, 8.0));
  for (std::size_t i = 0; i < tiles_.size(); ++i) {
    const QRect& place = tiles_[i].place();
    if (place.isEmpty() || !event->rect().intersects(place.adjusted(-2, -kCaptionPx, 2, 2))) continue;
    tiles_[i].paint(painter, rings);
    if (workspace_.chosen_camera() != static_cast<int>(i)) continue;
    painter.setPen(QPen(theme().accent, 2));
    painter.drawRect(place.adjusted(-1, -1, 1, 1));
  }
}

void FeedWall::resizeEvent(QResizeEvent*) {
  arrange();
}

void FeedWall::mousePressEvent(QMouseEvent* event) {
  const auto camera = camera_at(event->pos());
  if (!camera || event->button() != Qt::LeftButton) return;
  if (workspace_.chosen_camera()) {
    mouseDoubleClickEvent(event);  // a thumbnail is there to be switched to
  } else if (const auto track = tiles_[*camera].track_at(event->position())) {
    workspace_.choose_track(track);
  }
}

void FeedWall::mouseDoubleClickEvent(QMouseEvent* event) {
  const auto camera = camera_at(event->pos());
  if (!camera || event->button() != Qt::LeftButton) return;
  workspace_.choose_camera(static_cast<int>(*camera));
  enlarged_->setFocus();
}

void FeedWall::follow_chosen_camera() {
  const auto camera = workspace_.chosen_camera();
  if (camera && *camera >= 0 && *camera < std::ssize(tiles_)) {
    enlarged_->open(run_, *camera);
  } else {
    enlarged_->shut();
  }
  commands_.next_camera->setEnabled(!tiles_.empty());
  follow_lock();
  arrange();
  update();
}

void FeedWall::follow_lock() {
  if (workspace_.is_locked()) commands_.edit_masks->setChecked(false);
  commands_.edit_masks->setEnabled(!tiles_.empty() && !workspace_.is_locked());
  commands_.edit_masks->setToolTip(workspace_.is_locked() ? workspace_.lock() : FeedCommands::kEditMasksTip);
}

void FeedWall::arrange() {
  commands_.look_bar->setGeometry(0, 0, width(), kBarPx);
  commands_.enlarged_bar->setGeometry(0, kBarPx, width(), kBarPx);
  commands_.enlarged_bar->setHidden(enlarged_->isHidden());
  const bool editing = commands_.edit_masks->isChecked();
  commands_.mask_bar->setGeometry(0, 2 * kBarPx, width(), kBarPx);
  commands_.mask_bar->setVisible(editing);
  if (enlarged_->isHidden()) return place_tiles(rect().adjusted(0, kBarPx, 0, 0), 0);

  // The other cameras stay in sight, if they can be made out in what is left.
  const QRect area = rect().adjusted(0, (editing ? 3 : 2) * kBarPx, 0, 0);
  const int enlarged_px = std::max(enlarged_->height_for(width()), area.height() * 3 / 5);
  place_tiles(area.adjusted(0, enlarged_px, 0, 0), kLeastThumbnailPx);
  const bool alone = tiles_.front().place().isEmpty();
  enlarged_->setGeometry(alone ? area : QRect(area.topLeft(), QSize(width(), enlarged_px)));
}

void FeedWall::place_tiles(const QRect& area, int least_height_px) {
  const std::vector<QRect> places = arrange_wall(aspects_, area.size());
  for (std::size_t i = 0; i < tiles_.size(); ++i)
    tiles_[i].show_whole(places[i].height() < least_height_px ? QRect()
                                                              : places[i].translated(area.topLeft()));
}

std::optional<std::size_t> FeedWall::camera_at(QPoint point) const {
  for (std::size_t i = 0; i < tiles_.size(); ++i) {
    const QRect& place = tiles_[i].place();
    if (!place.isEmpty() && place.adjusted(0, -kCaptionPx, 0, 0).contains(point)) return i;
  }
  return std::nullopt;
}

}  // namespace voxwatch::ui
