// What makes the console a desktop program: opening, saving, layouts, themes and closing, on the real engine.
#include "tests/ui/desktop.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QDropEvent>
#include <QLabel>
#include <QMenu>
#include <QMenuBar>
#include <QMimeData>
#include <QScopeGuard>
#include <QWindow>

#include "core/engine/inputs.h"
#include "core/site/site_file.h"
#include "tests/ui/pixels.h"
#include "tests/ui/suite.h"
#include "ui/theme/theme.h"

namespace voxwatch::testing {

using namespace ui;
namespace fs = std::filesystem;

class DesktopTest : public QObject {
  Q_OBJECT

  MainWindow& window() { return desktop_->window(); }
  const ScratchFolder& folder() { return desktop_->folder; }
  std::int64_t engines_step() {
    const auto newest = desktop_->session().newest();
    return newest ? newest->step : -1;
  }

  void set_peak_sigma(const QString& text) {
    desktop_->click_tab("Tuning");
    Desktop::type(*desktop_->named("motion.peak_sigma").findChild<QLineEdit*>(), text);
  }

  // A site file as a user would have it, with a comment.
  fs::path write_commented_site(const std::string& more = "") {
    write_site(open_site(desktop_->scenario), folder() / "mast.yaml");
    return folder().write("mast.yaml", "# surveyed in May\n" + folder().read("mast.yaml") + more);
  }

  static void collect_shortcuts(const QList<QAction*>& actions, QStringList& all) {
    for (const QAction* action : actions) {
      if (action->menu() != nullptr) collect_shortcuts(action->menu()->actions(), all);
      if (action->shortcutContext() != Qt::WindowShortcut) continue;
      for (const QKeySequence& keys : action->shortcuts()) all.append(keys.toString());
    }
  }

  std::optional<Desktop> desktop_;

 private Q_SLOTS:
  void init() { desktop_.emplace(); }

  void cleanup() {
    desktop_.reset();
    if (theme_name() != ThemeName::kDark) set_theme(ThemeName::kDark);
  }

  void a_site_opens_by_dialog_and_is_offered_at_the_next_start() {
    QVERIFY(desktop_->named("start_page").isVisible());
    desktop_->open_by([&] {
      desktop_->press("Ctrl+O");
      desktop_->choose_file(desktop_->scenario);
    });
    QVERIFY(!desktop_->named("start_page").isVisible());
    QTRY_VERIFY(!window().run()->snapshot().fusion.tracks.empty());

    desktop_->start();
    QCOMPARE(desktop_->named<QMenu>("recent").actions().size(), 1);
    desktop_->open_by([&] { Desktop::click(desktop_->named("flock.yaml")); });
    QCOMPARE(window().windowHandle()->title(), "flock.yaml – Voxwatch");
  }

  void the_start_page_opens_a_demo_and_comes_back_when_asked_or_when_the_site_is_closed() {
    const QWidget& page = desktop_->named("start_page");
    desktop_->open_by([&] { Desktop::click(desktop_->named("demo")); });
    QCOMPARE(window().run()->cameras().size(), 6U);
    desktop_->press("Ctrl+Shift+O");
    QVERIFY(page.isVisible());
    QTest::keyClick(window().windowHandle(), Qt::Key_Escape);
    QVERIFY(!page.isVisible());
    desktop_->press("Ctrl+W");
    QVERIFY(page.isVisible());
    QCOMPARE(desktop_->session().phase(), Phase::kEmpty);
  }

  void a_dropped_file_opens_or_says_why_not() {
    const auto drop = [&](const fs::path& file) {
      QMimeData dragged;
      dragged.setUrls({QUrl::fromLocalFile(file.c_str())});
      QDragEnterEvent enter({600, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
      QApplication::sendEvent(window().windowHandle(), &enter);
      QDropEvent dropped({600, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
      QApplication::sendEvent(window().windowHandle(), &dropped);
    };
    drop(folder().write("notes.yaml", "version: 1\n"));
    QTRY_VERIFY(desktop_->named<QLabel>("start_failure").isVisible());
    QVERIFY(desktop_->named<QLabel>("start_failure").text().contains("cameras"));
    desktop_->open_by([&] { drop(desktop_->scenario); });
    QCOMPARE(window().run()->cameras().size(), 3U);
  }

  void a_scenario_is_saved_as_a_site_that_runs_with_its_edits_and_no_flags() {
    desktop_->open({desktop_->scenario, {.sets = {"tracking.coast_s=2"}, .backend = "cpu"}});
    const std::vector<Polygon> masks{{{0, 0}, {50, 0}, {0, 50}}};
    const std::vector<Zone> zones{{.name = "rotor", .min = {-5, -5}, .max = {5, 5}, .ceiling_m = 50}};
    desktop_->workspace().set_masks(2, masks);
    desktop_->workspace().set_zones(zones);
    set_peak_sigma("9");
    desktop_->press("Ctrl+S");
    fs::create_directory(folder() / "elsewhere");
    desktop_->choose_file(folder() / "elsewhere/tuned.yaml");
    QTRY_COMPARE(window().windowHandle()->title(), "tuned.yaml – Voxwatch");
    QCOMPARE(folder().read("flock.yaml"), kSmallScenario);

    desktop_->start();
    desktop_->open({folder() / "elsewhere/tuned.yaml"});
    const EngineDescription& reopened = window().run()->description();
    QCOMPARE(reopened.settings.motion.peak_sigma, 9.0);
    QCOMPARE(reopened.settings.tracking.coast_s, 2.0);
    QCOMPARE(reopened.settings.system.backend, BackendChoice::kAuto);
    QVERIFY(reopened.site->cameras[2].masks == masks);
    QVERIFY(reopened.site->zones == zones);
    QTRY_VERIFY(!window().run()->snapshot().fusion.tracks.empty());
  }

  void the_users_own_file_outlives_any_number_of_saves() {
    desktop_->open({write_commented_site()});
    const std::string original = folder().read("mast.yaml");
    for (const char* sigma : {"8", "9", "10"}) {
      set_peak_sigma(sigma);
      desktop_->press("Ctrl+S");
      QTRY_VERIFY(!window().isWindowModified());
    }
    QCOMPARE(folder().read("mast.yaml.1.bak"), original);
    QCOMPARE(load_site({folder() / "mast.yaml.bak"}).settings.motion.peak_sigma, 9.0);
    QCOMPARE(load_site({folder() / "mast.yaml"}).settings.motion.peak_sigma, 10.0);
    QVERIFY(desktop_->named<QAbstractItemView>("messages")
                .model()
                ->index(2, 0)
                .data()
                .toString()
                .endsWith("mast.yaml.1.bak"));
  }

  void closing_asks_about_unsaved_changes_and_does_as_it_is_told() {
    desktop_->open({write_commented_site()});
    set_peak_sigma("9");
    desktop_->press("Ctrl+Q");
    QVERIFY(desktop_->answer(QMessageBox::Cancel).contains("mast.yaml"));
    QVERIFY(window().isVisible());

    window().close();
    desktop_->answer(QMessageBox::Save);
    QTRY_VERIFY(!window().isVisible());
    QCOMPARE(load_site({folder() / "mast.yaml"}).settings.motion.peak_sigma, 9.0);

    desktop_->start();
    desktop_->open({folder() / "mast.yaml"});
    set_peak_sigma("20");
    desktop_->open_by([&] {
      desktop_->press("Ctrl+Shift+R");
      desktop_->answer(QMessageBox::Discard);
    });
    QCOMPARE(desktop_->workspace().settings().motion.peak_sigma, 9.0);
  }

  void a_save_that_fails_says_why_and_keeps_the_window_open() {
    fs::create_directory(folder() / "stick");
    write_site(open_site("scenario:demo"), folder() / "stick/site.yaml");
    desktop_->open({folder() / "stick/site.yaml"});
    fs::remove_all(folder() / "stick");
    set_peak_sigma("9");
    window().close();
    desktop_->answer(QMessageBox::Save);
    QVERIFY(desktop_->answer(QMessageBox::Ok).contains("site.yaml: cannot be written"));
    QVERIFY(window().isVisible());
    QVERIFY(window().isWindowModified());
  }

  void docks_remember_their_place_and_a_layout_puts_them_back() {
    desktop_->open({desktop_->scenario});
    const auto dock = [&](const char* title) -> QDockWidget& { return desktop_->named<QDockWidget>(title); };
    const int first_width = dock("Feeds").width();
    desktop_->press("Ctrl+2");
    QTRY_VERIFY(Desktop::in_sight(dock("Tuning")));
    QCOMPARE_GT(dock("Tuning").geometry().bottom(), dock("Performance").y());
    QCOMPARE(window().size(), QSize(1366, 740));

    const QPoint separator(dock("Feeds").geometry().right() + 1, 300);
    const int dragged_width = dock("Feeds").width() + 70;
    QTest::mouseMove(window().windowHandle(), separator);
    QTest::mousePress(window().windowHandle(), Qt::LeftButton, {}, separator);
    QTest::mouseMove(window().windowHandle(), separator + QPoint(70, 0));
    QTRY_COMPARE(dock("Feeds").width(), dragged_width);
    QTest::mouseRelease(window().windowHandle(), Qt::LeftButton, {}, separator + QPoint(70, 0));
    dock("Performance").toggleViewAction()->trigger();

    desktop_->start();
    desktop_->open({desktop_->scenario});
    QTRY_COMPARE(dock("Feeds").width(), dragged_width);
    QVERIFY(Desktop::in_sight(dock("Tuning")));
    QVERIFY(dock("Performance").isHidden());

    desktop_->press("Ctrl+1");
    QTRY_COMPARE(dock("Feeds").width(), first_width);
    QVERIFY(Desktop::in_sight(dock("Performance")));
    desktop_->click_tab("Tuning");
    QCOMPARE_LT(dock("Tuning").height(), dock("Performance").y());
    QCOMPARE(window().centralWidget()->objectName(), "scene");
  }

  void a_change_of_theme_reaches_every_panel_and_is_remembered() {
    desktop_->open({desktop_->scenario});
    const Theme dark = theme();
    desktop_->named<QAction>("light").trigger();
    for (const QDockWidget* dock : window().findChildren<QDockWidget*>()) {
      desktop_->click_tab(dock->objectName());
      const QImage image = window().screenshot();
      const int left_dark =
          count_colour(image, image.rect(), dark.well) + count_colour(image, image.rect(), dark.window);
      QVERIFY2(left_dark < image.width() * image.height() / 100, qPrintable(dock->objectName()));
    }
    desktop_->quit();
    QVERIFY(read_preferences((folder() / "console.ini").c_str()).light);
  }

  void the_toolbar_counts_the_open_alerts_and_leads_to_them() {
    desktop_->open({desktop_->scenario});
    desktop_->click_tab("Messages");
    desktop_->workspace().set_zones(
        {{.name = "the whole sky", .min = {-50, -50}, .max = {50, 50}, .ceiling_m = 100}});
    auto& count = desktop_->named<QAbstractButton>("open_alerts");
    QTRY_VERIFY(count.text().front().isDigit());
    const QAbstractItemModel& messages = *desktop_->named<QAbstractItemView>("messages").model();
    QVERIFY(messages.match(messages.index(0, 0), Qt::DisplayRole, "the whole sky", 1, Qt::MatchContains)
                .isEmpty());
    Desktop::click(count);
    QTRY_VERIFY(Desktop::in_sight(desktop_->named<QDockWidget>("Alerts")));
  }

  void no_two_commands_share_a_key() {
    QStringList all;
    collect_shortcuts(window().menuBar()->actions(), all);
    QVERIFY(all.contains("F"));
    for (const QString& keys : all) QVERIFY2(all.count(keys) == 1, qPrintable(keys));
  }

  void the_sites_clock_tells_local_time() {
    const auto restore =
        qScopeGuard([was = qgetenv("TZ")] { was.isNull() ? qunsetenv("TZ") : qputenv("TZ", was); });
    qputenv("TZ", "UTC-9");
    desktop_->open({write_commented_site("epoch: 2026-05-01T20:00:00Z\n")});
    QTRY_VERIFY(desktop_->named<QLabel>("site_clock").text().contains("2026-05-02 05:"));
  }

  void the_engine_runs_on_under_a_paused_view_and_until_the_window_closes() {
    desktop_->open({desktop_->scenario});
    QTRY_VERIFY(window().run()->has_stepped());
    desktop_->press("Space");
    const std::int64_t frozen = window().run()->snapshot().step;
    QTRY_COMPARE_GT(engines_step(), frozen + 10);
    QCOMPARE(window().run()->snapshot().step, frozen);
    desktop_->press("Space");
    QTRY_COMPARE_GT(window().run()->snapshot().step, frozen + 10);

    QCOMPARE(desktop_->session().phase(), Phase::kRunning);
    desktop_->press("Ctrl+Q");
    QVERIFY(!window().isVisible());
  }
};

const bool kDesktopAdded = add_suite<DesktopTest>("desktop");

}  // namespace voxwatch::testing

#include "desktop_test.moc"
