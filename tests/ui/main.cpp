// console_tests SUITE [Qt Test's arguments]
#include <QApplication>
#include <iostream>

#include "tests/support/scratch_folder.h"
#include "tests/ui/suite.h"
#include "ui/theme/theme.h"

int main(int argc, char** argv) {
  const auto& suites = voxwatch::testing::suites();
  if (argc < 2 || !suites.contains(argv[1])) {
    std::cerr << "Name a suite:";
    for (const auto& [name, make] : suites) std::cerr << ' ' << name;
    std::cerr << '\n';
    return 2;
  }
  // Qt's file dialog and the programs that tests start would write among the user's own preferences.
  const voxwatch::testing::ScratchFolder preferences;
  qputenv("XDG_CONFIG_HOME", preferences.path().c_str());
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);  // a test cannot type into the desktop's own
  QApplication application(argc, argv);
  voxwatch::ui::apply_theme(application);
  QTest::defaultTryTimeout = std::chrono::seconds(60);  // a busy machine is no failure
  return QTest::qExec(suites.at(argv[1])().get(), argc - 1, argv + 1);
}
