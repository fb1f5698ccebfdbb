#include "app/console/display.h"

#include <QApplication>
#include <QDir>
#include <QFontDatabase>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <iostream>

#include "ui/theme/theme.h"

namespace voxwatch::console {
namespace {

// Qt warns of the cause, then guesses at others, and then aborts.
void explain_fatal_message(QtMsgType type, const QMessageLogContext&, const QString& text) {
  static QString first;
  // Its word on the locale comes earlier, and has no bearing on the display.
  if (first.isEmpty() && !text.startsWith("Detected locale")) first = text.simplified();
  if (type != QtFatalMsg) return;
  const bool named =
      !qEnvironmentVariableIsEmpty("DISPLAY") || !qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY");
  std::cerr << "voxwatch: the console cannot open a display ("
            << (named ? first.toStdString() : "neither DISPLAY nor WAYLAND_DISPLAY is set")
            << "). Start it on a desktop or under xvfb-run; `voxwatch track` needs no display.\n";
  std::_Exit(1);
}

// An installation brings its own, of which the system's fontconfig does not know.
void add_installed_fonts() {
  for (const QFileInfo& font :
       QDir(QApplication::applicationDirPath() + "/../fonts").entryInfoList({"*.ttf"}))
    QFontDatabase::addApplicationFont(font.filePath());
}

}  // namespace

std::unique_ptr<QApplication> open_display() {
  // Qt keeps these, and would take some of the user's arguments for its own. It finds the programs beside
  // this one by the first.
  static std::string name = std::filesystem::read_symlink("/proc/self/exe");
  static std::array<char*, 2> arguments{name.data(), nullptr};
  static int count = 1;

  const QtMessageHandler usual = qInstallMessageHandler(explain_fatal_message);
  auto application = std::make_unique<QApplication>(count, arguments.data());
  qInstallMessageHandler(usual);
  QApplication::setApplicationName("voxwatch");
  add_installed_fonts();
  ui::apply_theme(*application);
  return application;
}

}  // namespace voxwatch::console
