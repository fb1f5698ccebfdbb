#include "ui/shell/dock_layout.h"

#include <QDockWidget>
#include <QLayout>
#include <QMainWindow>
#include <QMouseEvent>
#include <algorithm>
#include <functional>
#include <map>

#include "ui/feeds/feed_wall.h"

namespace voxwatch::ui {
namespace {

// The charts stand beside the other panels of their side; all others share their side as tabs.
constexpr const char* kCharts = "Performance";

QStringList in_front(Layout layout) {
  if (layout == Layout::kEngineer) return {"Tuning", "Messages"};
  return {"Tracks", "Alerts"};
}

}  // namespace

DockLayout::DockLayout(QMainWindow& window) : window_(window) {
  window.setDockOptions(QMainWindow::AllowTabbedDocks | QMainWindow::AllowNestedDocks);
  window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
  window.installEventFilter(this);
  title_bar_update_.setSingleShot(true);
  title_bar_update_.callOnTimeout(this, &DockLayout::update_title_bars);
}

void DockLayout::add(const QString& title, Qt::DockWidgetArea area, QWidget* panel) {
  auto* dock = new QDockWidget(title, &window_);
  dock->setObjectName(title);
  dock->setWidget(panel);
  docks_.push_back({dock, area});
  connect(dock, &QDockWidget::visibilityChanged, this, [this] { title_bar_update_.start(0); });
  connect(dock, &QDockWidget::dockLocationChanged, this, [this] { fitted_ = false; });
  connect(dock->toggleViewAction(), &QAction::triggered, dock, &QWidget::raise);
}

std::vector<QDockWidget*> DockLayout::docks() const {
  std::vector<QDockWidget*> all(docks_.size());
  std::ranges::transform(docks_, all.begin(), &Dock::widget);
  return all;
}

void DockLayout::reveal(const QString& title) {
  QDockWidget* dock = find(title);
  if (dock == nullptr) return;
  dock->show();
  dock->raise();
}

void DockLayout::arrange(Layout layout) {
  layout_ = layout;
  for (const Dock& dock : docks_) {
    dock.widget->setFloating(false);
    window_.removeDockWidget(dock.widget);
  }
  // An engineer's list of settings takes the window's whole height; an operator's alerts take its corner.
  window_.setCorner(Qt::BottomRightCorner,
                    layout == Layout::kEngineer ? Qt::RightDockWidgetArea : Qt::BottomDockWidgetArea);
  std::vector<Dock> ordered = docks_;
  std::ranges::stable_partition(ordered, [](const Dock& dock) {
    return dock.widget->objectName() == kCharts ||
           in_front(Layout::kOperator).contains(dock.widget->objectName());
  });
  std::ranges::stable_partition(ordered,
                                [](const Dock& dock) { return dock.widget->objectName() == kCharts; });
  std::map<Qt::DockWidgetArea, QDockWidget*> first_tabs;
  for (const auto& [dock, home] : ordered) {
    window_.addDockWidget(home, dock);
    if (dock->objectName() == kCharts) continue;
    const auto [first, is_first] = first_tabs.emplace(home, dock);
    if (!is_first) window_.tabifyDockWidget(first->second, dock);
  }
  // Only now, as docks that stood side by side even for a moment would widen a small window.
  for (const Dock& dock : docks_) dock.widget->show();
  window_.layout()->activate();
  for (const QString& title : in_front(layout)) reveal(title);
  fitted_ = true;
  fit();
}

void DockLayout::fit() {
  if (!fitted_) return;
  window_.layout()->activate();
  update_title_bars();
  const int width = window_.width();
  const bool engineer = layout_ == Layout::kEngineer;
  const int side_px = std::clamp(width * 21 / 100, 320, 440);
  resize(Qt::BottomDockWidgetArea, Qt::Vertical, std::clamp(window_.height() / 4 - 20, 160, 250));
  resize(Qt::RightDockWidgetArea, Qt::Horizontal, side_px);
  window_.layout()->activate();  // the wall's best width depends on the height that is left

  // An engineer judges a setting by the pictures.
  const int most_px = engineer ? width * 40 / 100 : (width - side_px) * 43 / 100;
  const auto* feeds = dynamic_cast<const FeedWall*>(find("Feeds")->widget());
  resize(Qt::LeftDockWidgetArea, Qt::Horizontal, feeds->best_width(most_px));
  const int bottom_px = engineer ? width - side_px : width;
  const int charts_px = bottom_px * (engineer ? 72 : 66) / 100;
  resize(Qt::BottomDockWidgetArea, Qt::Horizontal, bottom_px - charts_px);
  window_.resizeDocks({find(kCharts)}, {charts_px}, Qt::Horizontal);
  window_.layout()->activate();
}

void DockLayout::set_locked(bool locked) {
  locked_ = locked;
  QDockWidget::DockWidgetFeatures features = QDockWidget::DockWidgetClosable;
  if (!locked) features |= QDockWidget::DockWidgetMovable | QDockWidget::DockWidgetFloatable;
  for (const Dock& dock : docks_) dock.widget->setFeatures(features);
  update_title_bars();
}

// Arranging comes first, so that a panel of which the stored state knows nothing has a place too.
void DockLayout::restore(const Preferences& preferences) {
  set_locked(preferences.docks_locked);
  arrange(preferences.layout);
  if (window_.restoreState(preferences.docks)) fitted_ = preferences.docks_fitted;
}

void DockLayout::store(Preferences& preferences) const {
  preferences.layout = layout_;
  preferences.docks = window_.saveState();
  preferences.docks_fitted = fitted_;
  preferences.docks_locked = locked_;
}

bool DockLayout::eventFilter(QObject*, QEvent* event) {
  if (event->type() == QEvent::MouseButtonPress &&
      window_.isSeparator(static_cast<QMouseEvent*>(event)->position().toPoint())) {
    fitted_ = false;
  }
  return false;
}

QDockWidget* DockLayout::find(const QString& title) const {
  const auto found =
      std::ranges::find(docks_, title, [](const Dock& dock) { return dock.widget->objectName(); });
  return found == docks_.end() ? nullptr : found->widget;
}

void DockLayout::resize(Qt::DockWidgetArea area, Qt::Orientation orientation, int size_px) {
  for (const auto& [dock, home] : docks_) {
    if (home == area && !dock->isHidden()) window_.resizeDocks({dock}, {size_px}, orientation);
  }
}

void DockLayout::update_title_bars() {
  for (QDockWidget* dock : docks()) {
    const bool has_tab =
        std::ranges::any_of(window_.tabifiedDockWidgets(dock), std::not_fn(&QWidget::isHidden));
    QWidget* blank = dock->titleBarWidget();
    if ((locked_ && has_tab) == (blank != nullptr)) continue;
    dock->setTitleBarWidget(blank == nullptr ? new QWidget(dock) : nullptr);
    delete blank;
  }
}

}  // namespace voxwatch::ui
