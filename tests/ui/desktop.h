// The real window on the real engine, with a small scenario, and the hands of its user.
#pragma once

#include <QDockWidget>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QTabBar>
#include <QTest>
#include <optional>
#include <stdexcept>

#include "tests/support/scratch_folder.h"
#include "tests/support/small_scenario.h"
#include "ui/shell/main_window.h"

namespace voxwatch::testing {

// Its waits throw when they run out, which fails the test.
class Desktop {
 public:
  Desktop() { start(); }

  // As a new start of the program would, with the preferences that the last one left.
  void start() {
    quit();
    session_.emplace(ui::open_live_engine);
    window_.emplace(*session_, ui::read_preferences((folder / "console.ini").c_str()));
    window_->resize(1366, 740);
    window_->show();
    activate();
  }
  void quit() {
    window_.reset();
    session_.reset();
  }

  ui::MainWindow& window() { return *window_; }
  ui::Session& session() { return *session_; }
  ui::Workspace& workspace() { return window_->workspace(); }

  template <typename Condition>
  static void wait_for(const char* what, Condition holds) {
    if (!QTest::qWaitFor(holds, 60'000)) throw std::runtime_error(std::string("waited in vain for ") + what);
  }
  void activate() {
    window_->activateWindow();
    wait_for("the keyboard", [&] { return window_->isActiveWindow(); });
  }
  // Does what opens a run, and waits for it.
  template <typename Act>
  void open_by(Act act) {
    bool opened = false;
    const QObject listener;
    QObject::connect(&*session_, &ui::Session::opened, &listener, [&] { opened = true; });
    act();
    wait_for("the site to open", [&] { return opened; });
    activate();
  }
  void open(const ui::SiteRequest& request) {
    open_by([&] { session_->open(request); });
  }

  template <typename Widget = QWidget>
  Widget& named(const QString& name) {
    auto* found = window_->findChild<Widget*>(name);
    if (found == nullptr) throw std::runtime_error("nothing is named " + name.toStdString());
    return *found;
  }
  static bool in_sight(const QWidget& widget) { return !widget.visibleRegion().isEmpty(); }
  void press(const char* keys) { QTest::keySequence(&*window_, QKeySequence(keys)); }
  static void click(QWidget& widget) { QTest::mouseClick(&widget, Qt::LeftButton); }
  static void type(QLineEdit& field, const QString& text) {
    field.setFocus();
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(&field, text);
    QTest::keyClick(&field, Qt::Key_Return);
  }
  void click_tab(const QString& title) {
    for (QTabBar* tabs : window_->findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
      for (int tab = 0; tabs->isVisible() && tab < tabs->count(); ++tab) {
        if (tabs->tabText(tab) == title)
          QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
      }
    }
    wait_for("the panel", [&] { return in_sight(named<QDockWidget>(title)); });
  }

  template <typename Dialog>
  Dialog* open_dialog() {
    for (Dialog* dialog : window_->findChildren<Dialog*>()) {
      if (dialog->isVisible()) return dialog;
    }
    return nullptr;
  }
  void choose_file(const std::filesystem::path& file) {
    wait_for("a file dialog", [&] { return open_dialog<QFileDialog>() != nullptr; });
    auto* name = open_dialog<QFileDialog>()->findChild<QLineEdit*>("fileNameEdit");
    name->setText(file.c_str());
    QTest::keyClick(name, Qt::Key_Return);
  }
  // Returns what it said.
  QString answer(QMessageBox::StandardButton button) {
    wait_for("a message box", [&] { return open_dialog<QMessageBox>() != nullptr; });
    QString text = open_dialog<QMessageBox>()->text();
    click(*open_dialog<QMessageBox>()->button(button));
    return text;
  }

  const ScratchFolder folder;
  const std::filesystem::path scenario = folder.write("flock.yaml", kSmallScenario);

 private:
  std::optional<ui::Session> session_;
  std::optional<ui::MainWindow> window_;
};

}  // namespace voxwatch::testing
