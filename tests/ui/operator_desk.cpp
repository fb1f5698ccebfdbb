#include "tests/ui/operator_desk.h"

#include <QTest>
#include <QToolButton>
#include <QWindow>
#include <stdexcept>

#include "ui/feeds/enlarged_feed.h"
#include "ui/feeds/feed_wall.h"
#include "ui/shell/main_window.h"

namespace voxwatch::testing {
namespace {

constexpr int kPatienceMs = 60'000;

}  // namespace

OperatorDesk::OperatorDesk(const EngineDescription& description)
    : script_(std::make_shared<Script>(description)),
      session_([script = script_](const ui::SiteRequest&) { return scripted_engine(script); }) {
  open("rig.yaml");
}

OperatorDesk::OperatorDesk(const std::filesystem::path& site) : session_(ui::open_live_engine) {
  open(site);
}

OperatorDesk::~OperatorDesk() = default;

void OperatorDesk::open(const std::filesystem::path& site) {
  window_ = std::make_unique<ui::MainWindow>(session_);
  window_->resize(1366, 700);
  window_->show();
  window_->activateWindow();
  if (!QTest::qWaitForWindowActive(window_.get(), kPatienceMs)) throw std::runtime_error("no window came");
  session_.open({site});
  if (!QTest::qWaitFor([this] { return window_->run() != nullptr; }, kPatienceMs))
    throw std::runtime_error("the site did not open");
  QCoreApplication::processEvents();
}

ui::Workspace& OperatorDesk::workspace() const {
  return window_->workspace();
}

const ui::LiveRun& OperatorDesk::run() const {
  return *window_->run();
}

QImage OperatorDesk::show(Snapshot snapshot) {
  script_->newest = std::make_shared<const Snapshot>(std::move(snapshot));
  return look();
}

QImage OperatorDesk::look() {
  return window_->screenshot();
}

QObject& OperatorDesk::child(const char* name) const {
  auto* found = window_->findChild<QObject*>(name);
  if (found == nullptr) throw std::logic_error(std::string("the window has no ") + name);
  return *found;
}

void OperatorDesk::raise(const char* panel) const {
  QWidget* dock = find<QWidget>(panel).parentWidget();
  dock->show();
  dock->raise();
  QCoreApplication::processEvents();
}

QRect OperatorDesk::place_of(const QWidget& widget) const {
  return {widget.mapTo(window_.get(), QPoint()), widget.size()};
}

QRect OperatorDesk::tile(std::size_t camera) const {
  const auto& wall = find<ui::FeedWall>("feeds");
  return wall.picture_place(camera).translated(place_of(wall).topLeft());
}

ui::EnlargedFeed& OperatorDesk::enlarged() const {
  return find<ui::EnlargedFeed>("enlarged_feed");
}

QPoint OperatorDesk::in_enlarged(Vec2 pixel) const {
  return place_of(enlarged()).topLeft() + enlarged().zoom().map().point_of(pixel).toPoint();
}

void OperatorDesk::click(QPoint point) const {
  QTest::mouseClick(window_->windowHandle(), Qt::LeftButton, {}, point);
}

void OperatorDesk::double_click(QPoint point) const {
  QTest::mouseDClick(window_->windowHandle(), Qt::LeftButton, {}, point);
}

void OperatorDesk::drag(QPoint from, QPoint to) const {
  QTest::mousePress(window_->windowHandle(), Qt::LeftButton, {}, from);
  QTest::mouseMove(window_->windowHandle(), to);
  QTest::mouseRelease(window_->windowHandle(), Qt::LeftButton, {}, to);
}

void OperatorDesk::wheel(QPoint point, int notches) const {
  // Unlike its clicks, Qt Test's wheel takes the screen's own pixels.
  QTest::wheelEvent(window_->windowHandle(), QPointF(point) * window_->devicePixelRatio(),
                    {0, 120 * notches});
}

void OperatorDesk::press(Qt::Key key, Qt::KeyboardModifiers modifiers) const {
  QTest::keyClick(window_->windowHandle(), key, modifiers);
}

void OperatorDesk::type(const QString& text) const {
  for (const QChar letter : text) QTest::keyClick(window_->windowHandle(), letter.toLatin1());
}

void OperatorDesk::click_button(const char* command) const {
  QCoreApplication::processEvents();  // a toolbar lays out its buttons later
  for (const QToolButton* button : find<QWidget>("feeds").findChildren<QToolButton*>()) {
    if (button->isVisible() && button->defaultAction() == &child(command))
      return click(place_of(*button).center());
  }
  throw std::logic_error(std::string("there is no button for ") + command);
}

}  // namespace voxwatch::testing
