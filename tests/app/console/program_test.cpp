// `voxwatch console` as a user starts it, with the real engine.
#include "tests/support/program.h"

#include <QGuiApplication>
#include <QScopeGuard>
#include <QScreen>
#include <csignal>

#include "tests/ui/pixels.h"
#include "tests/ui/suite.h"
#include "ui/theme/theme.h"

namespace voxwatch::testing {

class ProgramTest : public QObject {
  Q_OBJECT

  static QRect part(const QImage& image, double left, double top, double right, double bottom) {
    return QRectF(QPointF(left * image.width(), top * image.height()),
                  QPointF(right * image.width(), bottom * image.height()))
        .toRect();
  }

  // Less the first, which is as white as any text.
  static int track_colours_in(const QImage& image, const QRect& area) {
    int found = 0;
    for (int id = 1; id < ui::kTrackColours; ++id)
      found += count_colour(image, area, ui::track_colour(id)) > 15 ? 1 : 0;
    return found;
  }

 private Q_SLOTS:
  void the_demo_shows_pictures_tracks_and_charts() {
    const ScratchFolder folder;
    const Outcome outcome = run_voxwatch({"console", "--screenshot", folder / "demo.png", "--after", "8"});
    QVERIFY2(outcome.status == 0, outcome.err.c_str());
    const QImage image((folder / "demo.png").c_str());
    QCOMPARE(image.size(), QGuiApplication::primaryScreen()->availableSize());

    const QRect feeds = part(image, 0, 0.1, 0.15, 0.7);
    const int sky =
        count_pixels(image, feeds, [](QRgb pixel) { return qIsGray(pixel) && qGray(pixel) > 90; });
    QCOMPARE_GT(sky, feeds.width() * feeds.height() / 2);
    QCOMPARE_GE(track_colours_in(image, feeds), 5);

    const QRect scene = part(image, 0.35, 0.1, 0.78, 0.7);
    QCOMPARE_GT(count_colour(image, scene, ui::theme().volume), 300);
    QCOMPARE_GE(track_colours_in(image, scene), 5);

    QCOMPARE_GT(count_colour(image, part(image, 0.2, 0.82, 0.8, 1), ui::theme().accent), 20);
    QCOMPARE(count_colour(image, image.rect(), ui::theme().fault), 0);
  }

  void a_screenshot_takes_its_theme_from_the_flag_and_leaves_the_preferences_alone() {
    const ScratchFolder folder;
    const auto restore = qScopeGuard([was = qgetenv("XDG_CONFIG_HOME")] { qputenv("XDG_CONFIG_HOME", was); });
    qputenv("XDG_CONFIG_HOME", folder.path().c_str());
    const std::string stored = "[General]\ntheme=light\n";
    folder.write("voxwatch/console.ini", stored);
    const auto corner_grey = [&](std::vector<std::string> flags) {
      flags.insert(flags.begin(), {"console", "--screenshot", folder / "shot.png", "--after", "0"});
      return run_voxwatch(flags).status == 0 ? qGray(QImage((folder / "shot.png").c_str()).pixel(0, 0)) : 128;
    };
    QCOMPARE_LT(corner_grey({}), 60);
    QCOMPARE_GT(corner_grey({"--theme", "light", "--layout", "engineer"}), 200);
    QCOMPARE(folder.read("voxwatch/console.ini"), stored);
  }

  void a_missing_site_is_wrong_input() {
    const ScratchFolder folder;
    const Outcome outcome = run_voxwatch({"console", folder / "no.yaml", "--screenshot", folder / "no.png"});
    QCOMPARE(outcome.status, 2);
    QVERIFY2(outcome.err.find("no.yaml") != std::string::npos, outcome.err.c_str());
    QVERIFY(std::filesystem::is_empty(folder.path()));
  }

  // This one is found only once the window is open.
  void a_missing_video_is_wrong_input() {
    const ScratchFolder folder;
    const std::string lens =
        "size: [64, 48], focal: [60, 60], centre: [31.5, 23.5], rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]";
    const auto site =
        folder.write("site.yaml",
                     "version: 1\nvolume: {min: [-1, -1, 5], max: [1, 1, 7]}\ncameras:\n"
                     "  - {name: a, source: gone.mp4, position: [0, 0, 0], " +
                         lens + "}\n  - {name: b, source: gone.mp4, position: [1, 0, 0], " + lens + "}\n");
    const Outcome outcome = run_voxwatch({"console", site, "--screenshot", folder / "no.png"});
    QCOMPARE(outcome.status, 2);
    QVERIFY2(outcome.err.find("gone.mp4") != std::string::npos, outcome.err.c_str());
    QVERIFY(!std::filesystem::exists(folder / "no.png"));
  }

  void a_delay_with_no_screenshot_is_wrong_usage() {
    const Outcome outcome = run_voxwatch({"console", "--after", "1"});
    QCOMPARE(outcome.status, 2);
    QVERIFY2(outcome.err.find("--screenshot") != std::string::npos, outcome.err.c_str());
  }

  void an_interruption_closes_it_cleanly() {
    Program console("voxwatch", {"console"});
    QTRY_VERIFY(console.err_so_far().find("Opened") != std::string::npos);
    console.signal(SIGINT);
    QCOMPARE(console.wait().status, 0);
  }

  void with_no_opengl_it_says_what_to_install() {
    if (QGuiApplication::platformName() != "xcb") QSKIP("Only on X11 can Qt be told to do without OpenGL.");
    const auto restore = qScopeGuard([] { qunsetenv("QT_XCB_GL_INTEGRATION"); });
    qputenv("QT_XCB_GL_INTEGRATION", "none");
    const Outcome outcome = run_voxwatch({"console"});
    QCOMPARE(outcome.status, 1);
    QVERIFY2(outcome.err.find("Mesa") != std::string::npos, outcome.err.c_str());
  }

  void with_no_display_it_says_what_to_do() {
    const auto restore = qScopeGuard([x11 = qgetenv("DISPLAY"), wayland = qgetenv("WAYLAND_DISPLAY")] {
      qputenv("DISPLAY", x11);
      qputenv("WAYLAND_DISPLAY", wayland);
    });
    qputenv("DISPLAY", "");
    qputenv("WAYLAND_DISPLAY", "");
    const Outcome outcome = run_voxwatch({"console"});
    QCOMPARE(outcome.status, 1);
    QVERIFY2(outcome.err.find("voxwatch track") != std::string::npos, outcome.err.c_str());
  }
};

const bool kProgramAdded = add_suite<ProgramTest>("program");

}  // namespace voxwatch::testing

#include "program_test.moc"
