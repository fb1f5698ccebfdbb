// The chosen camera, large: it zooms, asks the engine for the pixels in view, and is where masks are drawn.
// GUI thread.
#pragma once

#include <QPointer>
#include <QWidget>
#include <functional>
#include <memory>
#include <optional>

#include "ui/feeds/feed_commands.h"
#include "ui/feeds/feed_tile.h"
#include "ui/feeds/mask_editor.h"
#include "ui/feeds/picture_zoom.h"

namespace voxwatch::ui {

class EnlargedFeed : public QWidget {
 public:
  EnlargedFeed(Workspace& workspace, const FeedLook& look, const FeedCommands& commands, QWidget* parent);

  void open(std::shared_ptr<const LiveRun> run, int camera);
  void shut();
  // After any change: brings the crop, the commands and the picture up to date.
  void refresh();

  // These three need an open camera.
  const PictureZoom& zoom() const { return open_->zoom; }
  // At which the whole picture fills that width.
  int height_for(int width_px) const;
  // How large the picture is, and whether these are the camera's own pixels.
  QString zoom_in_words() const;

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;

 private:
  struct OpenCamera {
    std::shared_ptr<const LiveRun> run;
    int index;
    FeedTile tile;
    PictureZoom zoom;
    MaskEditor masks;

    const CameraStatus& status() const { return run->snapshot().cameras[index]; }
  };

  bool editing() const;
  QRect view() const;
  void on(QAction* command, std::function<void()> act);
  // Empty for a key that is not its own.
  std::function<void()> answer_to(const QKeyEvent& key);
  void step_back();
  void show_actual_size();
  void enable_commands();
  void paint_footer(QPainter& painter) const;

  QPointer<Workspace> workspace_;  // a window hides its panels after its workspace has gone
  const FeedLook& look_;
  const FeedCommands& commands_;
  std::optional<OpenCamera> open_;
  std::optional<QPointF> panning_from_;
};

}  // namespace voxwatch::ui
