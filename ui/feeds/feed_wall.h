// The panel of live feeds: a tile for each camera. GUI thread.
#pragma once

#include <memory>
#include <vector>

#include "ui/feeds/feed_tile.h"
#include "ui/models/live_run.h"
#include "ui/theme/panel.h"

namespace voxwatch::ui {

class FeedWall : public Panel {
 public:
  explicit FeedWall(QWidget* parent = nullptr);

  void set_run(std::shared_ptr<const LiveRun> run) override;
  // The width that suits these cameras at the present height.
  int best_width(int most_px) const;
  QRect picture_place(std::size_t camera) const { return tiles_[camera].place(); }

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void arrange();
  QString tooltip_at(QPoint point) const;

  std::shared_ptr<const LiveRun> run_;
  std::vector<double> aspects_;
  std::vector<FeedTile> tiles_;
};

}  // namespace voxwatch::ui
