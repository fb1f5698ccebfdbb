// The panel of live feeds: a tile for each camera, under the enlarged one where the workspace has chosen one.
// GUI thread.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "ui/feeds/feed_commands.h"
#include "ui/feeds/feed_tile.h"
#include "ui/models/live_run.h"
#include "ui/theme/panel.h"

namespace voxwatch::ui {

class EnlargedFeed;

class FeedWall : public Panel {
 public:
  explicit FeedWall(Workspace& workspace, QWidget* parent = nullptr);

  void set_run(std::shared_ptr<const LiveRun> run) override;
  void refresh() override;
  // The width that suits these cameras at the present height.
  int best_width(int most_px) const;
  // Empty where the enlarged feed leaves no room.
  QRect picture_place(std::size_t camera) const { return tiles_[camera].place(); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;

 private:
  void follow_chosen_camera();
  void follow_lock();
  void arrange();
  void place_tiles(const QRect& area, int least_height_px);
  std::optional<std::size_t> camera_at(QPoint point) const;

  Workspace& workspace_;
  FeedLook look_;
  FeedCommands commands_;
  EnlargedFeed* enlarged_;
  std::shared_ptr<const LiveRun> run_;
  std::vector<double> aspects_;
  std::vector<FeedTile> tiles_;
};

}  // namespace voxwatch::ui
