// Turns the mouse's strokes into one camera's masks. Only a finished stroke reaches the workspace, and so the
// engine. Points are the widget's. GUI thread.
#pragma once

#include <QString>
#include <optional>
#include <vector>

#include "kernels/common/picture_view.h"
#include "ui/feeds/picture_map.h"

class QPainter;

namespace voxwatch::ui {

class Workspace;

class MaskEditor {
 public:
  MaskEditor(Workspace& workspace, int camera, PictureSize picture)
      : workspace_(&workspace), camera_(camera), picture_(picture) {}

  void press(QPointF point, const PictureMap& map);
  // With or without a button.
  void move(QPointF point, const PictureMap& map);
  void release();
  // Ends an outline that is being clicked out, if it has three corners.
  void close_outline();
  // Drops the stroke in hand, or else the choice. False where there was neither.
  bool cancel();

  bool has_chosen() const { return chosen_ && *chosen_ < masks().size(); }
  void remove_chosen();
  // In the workspace's one history, which holds zones and knobs too.
  bool can_undo() const;
  void undo();

  // What the mouse would do now.
  QString hint() const;
  void paint(QPainter& painter, const PictureMap& map) const;

 private:
  // With no mask chosen it draws a box. Otherwise it moves that mask, or one corner of it.
  struct Drag {
    QPointF from;
    Vec2 from_px;
    std::optional<std::size_t> corner;
    Polygon draft;  // empty until the mouse has really moved
  };

  const std::vector<Polygon>& masks() const;
  Vec2 snapped(QPointF point, const PictureMap& map) const;
  std::optional<std::size_t> grab(QPointF point, const PictureMap& map);
  Polygon dragged_to(Vec2 pixel) const;
  void store(Polygon mask);

  Workspace* workspace_;
  int camera_;
  PictureSize picture_;
  std::optional<std::size_t> chosen_;
  std::optional<Drag> drag_;
  Polygon outline_;
  Vec2 pointer_px_;
};

}  // namespace voxwatch::ui
