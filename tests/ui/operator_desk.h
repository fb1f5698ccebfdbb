// The real window on one site, with the hands and eyes that tests of the feeds and the tracks need. Points
// are the window's, and the mouse enters at the window, as a real one does.
#pragma once

#include <QImage>
#include <QWidget>
#include <memory>

#include "tests/ui/scripted_engine.h"
#include "ui/models/session.h"

namespace voxwatch::ui {
class EnlargedFeed;
class LiveRun;
class MainWindow;
}  // namespace voxwatch::ui

namespace voxwatch::testing {

class OperatorDesk {
 public:
  // On an engine that follows script().
  explicit OperatorDesk(const EngineDescription& description);
  // On the real engine.
  explicit OperatorDesk(const std::filesystem::path& site);
  ~OperatorDesk();

  Script& script() const { return *script_; }
  ui::Workspace& workspace() const;
  const ui::LiveRun& run() const;

  // Each is a step later than the last, so that the cameras do not seem stalled.
  Snapshot next_step() { return quiet_step(script_->description, steps_++); }
  QImage show(Snapshot snapshot);
  QImage look();

  template <typename Widget>
  Widget& find(const char* name) const {
    return dynamic_cast<Widget&>(child(name));
  }
  // Brings its dock to the front.
  void raise(const char* panel) const;
  QRect place_of(const QWidget& widget) const;
  QRect tile(std::size_t camera) const;
  ui::EnlargedFeed& enlarged() const;
  QPoint in_enlarged(Vec2 pixel) const;

  void click(QPoint point) const;
  void double_click(QPoint point) const;
  void drag(QPoint from, QPoint to) const;
  void wheel(QPoint point, int notches) const;
  void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const;
  void type(const QString& text) const;
  // The toolbar button of that command of the feeds.
  void click_button(const char* command) const;

 private:
  void open(const std::filesystem::path& site);
  QObject& child(const char* name) const;

  std::shared_ptr<Script> script_;
  ui::Session session_;
  std::unique_ptr<ui::MainWindow> window_;
  int steps_ = 0;
};

}  // namespace voxwatch::testing
