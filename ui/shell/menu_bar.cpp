#include "ui/shell/menu_bar.h"

#include <QDockWidget>

#include "ui/theme/dialogs.h"

namespace voxwatch::ui {

MenuBar::MenuBar(const Commands& commands, const QWidget& scene, const std::vector<QDockWidget*>& docks)
    : recent_(new QMenu("Open &recent", this)) {
  recent_->setObjectName("recent");
  add_menu("&File", {commands.start, commands.new_site, commands.open, commands.open_recording,
                     recent_->menuAction(), nullptr, commands.attach, commands.detach, nullptr, commands.save,
                     commands.save_as, commands.reload, nullptr, commands.close, commands.quit});
  add_menu("&Edit", {commands.undo, commands.redo});
  add_menu("&Run", {commands.pause, commands.hold, nullptr, commands.restart});
  add_menu("&View", scene.actions());
  QList<QAction*> window{commands.operator_layout, commands.engineer_layout, commands.lock, nullptr};
  for (const QDockWidget* dock : docks) {
    if (!dock->widget()->actions().isEmpty()) add_menu(dock->windowTitle(), dock->widget()->actions());
    window.append(dock->toggleViewAction());
  }
  window.append({nullptr, commands.dark, commands.light, nullptr, commands.full_screen});
  add_menu("&Window", window);
}

void MenuBar::set_recent_sites(const QStringList& sites, const std::function<void(const QString&)>& open) {
  recent_->clear();
  for (const QString& site : sites) recent_->addAction(plain_label(site), this, [open, site] { open(site); });
  recent_->setEnabled(!sites.isEmpty());
}

void MenuBar::add_menu(const QString& title, const QList<QAction*>& actions) {
  QMenu* menu = addMenu(title);
  menu->setToolTipsVisible(true);
  for (QAction* action : actions) {
    if (action == nullptr) {
      menu->addSeparator();
    } else {
      menu->addAction(action);
    }
  }
}

}  // namespace voxwatch::ui
