// The real window on a scripted engine, and what the tests of its 3D view do with it.
#pragma once

#include <QAction>
#include <QTest>
#include <memory>

#include "tests/ui/scripted_engine.h"
#include "ui/scene/scene_view.h"
#include "ui/shell/main_window.h"

namespace voxwatch::testing {

class SceneWindow {
 public:
  explicit SceneWindow(const EngineDescription& description)
      : script_(std::make_shared<Script>(description)),
        session_([this](const ui::SiteRequest&) { return scripted_engine(script_); }),
        window_(session_) {}

  [[nodiscard]] bool open() {
    window_.resize(1366, 700);
    window_.show();
    window_.activateWindow();
    session_.open({"rig.yaml"});
    return QTest::qWaitForWindowActive(&window_, 60'000) &&
           QTest::qWaitFor([this] { return script_->state == EngineState::kRunning; }, 60'000);
  }

  const Script& script() const { return *script_; }
  ui::MainWindow& window() { return window_; }
  ui::SceneView& scene() const { return dynamic_cast<ui::SceneView&>(*window_.findChild<QWidget*>("scene")); }
  QAction& action(const char* name) const { return *scene().findChild<QAction*>(name); }

  // Both give the 3D view alone, in the screen's pixels.
  QImage show(Snapshot snapshot) {
    script_->newest = std::make_shared<const Snapshot>(std::move(snapshot));
    return picture();
  }
  QImage picture() {
    window_.screenshot();
    return scene().grab().toImage();
  }

  QPoint place_of(Vec3 world) const {
    const Vec2 pixel = scene().viewpoint().project(world).value_or(Vec2{-1000, -1000});
    return QPointF(pixel.x, pixel.y).toPoint();
  }

  // Points count from the view's corner. The events go to the window, as a mouse's would.
  void click(QPoint point) {
    QTest::mouseClick(window_.windowHandle(), Qt::LeftButton, {}, in_window(point));
  }
  void double_click(QPoint point) {
    QTest::mouseDClick(window_.windowHandle(), Qt::LeftButton, {}, in_window(point));
  }
  void drag(Qt::MouseButton button, QPoint from, QPoint by) {
    QTest::mousePress(window_.windowHandle(), button, {}, in_window(from));
    QTest::mouseMove(window_.windowHandle(), in_window(from + by));
    QTest::mouseRelease(window_.windowHandle(), button, {}, in_window(from + by));
  }
  void press(Qt::Key key) { QTest::keyClick(&window_, key); }

 private:
  QPoint in_window(QPoint point) const { return scene().mapTo(&window_, point); }

  std::shared_ptr<Script> script_;
  ui::Session session_;
  ui::MainWindow window_;
};

}  // namespace voxwatch::testing
