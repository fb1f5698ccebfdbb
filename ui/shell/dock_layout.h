// Docks the panels round the 3D view, in one of the layouts or as the user last left them. GUI thread.
#pragma once

#include <QObject>
#include <QTimer>
#include <vector>

#include "ui/models/preferences.h"

class QDockWidget;
class QMainWindow;

namespace voxwatch::ui {

class DockLayout : public QObject {
 public:
  explicit DockLayout(QMainWindow& window);

  // The dock takes the panel. Call restore() or arrange() after the last.
  void add(const QString& title, Qt::DockWidgetArea area, QWidget* panel);
  std::vector<QDockWidget*> docks() const;
  // Shows it, in front of those that it is tabbed with.
  void reveal(const QString& title);

  Layout layout() const { return layout_; }
  // Puts every dock where that layout has it.
  void arrange(Layout layout);
  // Sizes the docks for the window and the cameras, unless the user has set a size or moved one.
  void fit();

  // Locked docks stay where they are, so those that have a tab need no title bar.
  bool locked() const { return locked_; }
  void set_locked(bool locked);

  void restore(const Preferences& preferences);
  void store(Preferences& preferences) const;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Dock {
    QDockWidget* widget;
    Qt::DockWidgetArea home;
  };

  QDockWidget* find(const QString& title) const;
  void resize(Qt::DockWidgetArea area, Qt::Orientation orientation, int size_px);
  void update_title_bars();

  QMainWindow& window_;
  std::vector<Dock> docks_;
  Layout layout_ = Layout::kOperator;
  bool fitted_ = true;
  bool locked_ = true;
  QTimer title_bar_update_;
};

}  // namespace voxwatch::ui
