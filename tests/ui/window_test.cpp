// The real window, driven by mouse and keys, on an engine that follows a script.
#include <QApplication>
#include <QFileDialog>
#include <QHelpEvent>
#include <QLineEdit>
#include <QListView>
#include <QTextDocument>
#include <QToolBar>
#include <QToolTip>
#include <QWindow>
#include <optional>

#include "tests/support/scratch_folder.h"
#include "tests/ui/pixels.h"
#include "tests/ui/scripted_engine.h"
#include "tests/ui/suite.h"
#include "ui/feeds/feed_wall.h"
#include "ui/scene/scene_view.h"
#include "ui/shell/main_window.h"
#include "ui/shell/status_strip.h"
#include "ui/theme/time_chart.h"

namespace voxwatch::testing {

using namespace ui;

class WindowTest : public QObject {
  Q_OBJECT

  static constexpr const char* kWrongSite =
      "/srv/sites/a_folder_with_a_very_long_name_and_no_spaces_in_it_at_all/wrong.yaml:12:5: camera <b>: "
      "rotation is no rotation matrix";

  void open(const EngineDescription& description, const std::string& file = "rig.yaml") {
    script_ = std::make_shared<Script>(description);
    session_->open({file});
    QTRY_COMPARE(script_->state.load(), EngineState::kRunning);
  }

  QImage show(Snapshot snapshot) {
    script_->newest = std::make_shared<const Snapshot>(std::move(snapshot));
    return window_->screenshot();
  }
  Snapshot quiet(int step = 0) const { return quiet_step(script_->description, step); }

  template <typename Widget>
  Widget& panel(const char* name) const {
    return dynamic_cast<Widget&>(*window_->findChild<QWidget*>(name));
  }
  SceneView& scene() const { return panel<SceneView>("scene"); }
  const Status& status() const { return panel<StatusStrip>("status").status(); }
  QListView& messages() const { return panel<QListView>("messages"); }
  QString newest_message() const { return messages().model()->index(0, 0).data().toString(); }

  QRect place_of(const QWidget& widget) const { return {widget.mapTo(&*window_, QPoint()), widget.size()}; }
  QRect picture(std::size_t camera) const {
    const auto& wall = panel<FeedWall>("feeds");
    return wall.picture_place(camera).translated(place_of(wall).topLeft());
  }
  QPoint in_scene(Vec3 world) const {
    const Vec2 pixel = *scene().viewpoint().project(world);
    return place_of(scene()).topLeft() + QPointF(pixel.x, pixel.y).toPoint();
  }

  void click(const char* command) const {
    QTest::mouseClick(panel<QToolBar>("toolbar").widgetForAction(window_->findChild<QAction*>(command)),
                      Qt::LeftButton);
  }
  void drag(Qt::MouseButton button, QPoint by) const {
    const QPoint from = place_of(scene()).center();
    QTest::mousePress(window_->windowHandle(), button, {}, from);
    QTest::mouseMove(window_->windowHandle(), from + by);
    QTest::mouseRelease(window_->windowHandle(), button, {}, from + by);
  }

  static QString as_shown(const QString& tooltip) {
    QTextDocument document;
    document.setHtml(tooltip);
    return document.toPlainText();
  }

  std::shared_ptr<Script> script_;
  std::optional<Session> session_;
  std::optional<MainWindow> window_;

 private Q_SLOTS:
  void init() {
    session_.emplace([this](const SiteRequest& request) {
      if (request.site.filename() == "wrong.yaml") throw InputError(kWrongSite);
      return scripted_engine(script_);
    });
    window_.emplace(*session_);
    window_->resize(1366, 700);
    window_->show();
    window_->activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&*window_, 60'000));
    open(rig());
  }

  void cleanup() {
    window_.reset();
    session_.reset();
  }

  void a_track_has_one_colour_in_every_feed_and_in_the_scene() {
    const QColor colour = track_colour(2);
    QCOMPARE(count_colour(show(quiet()), window_->rect(), colour), 0);
    Snapshot step = quiet(1);
    step.fusion.tracks = {{.id = 2, .position = kAim, .measured = true}};
    const QImage image = show(step);
    for (std::size_t camera = 0; camera < 3; ++camera) {
      const QPoint centre = picture(camera).center();
      QCOMPARE_GT(count_colour(image, around(centre, 10), colour), 10);
      QCOMPARE(image.pixelColor(centre), QColor(kSkyGrey, kSkyGrey, kSkyGrey));  // the ring hides nothing
    }
    QCOMPARE_GT(count_colour(image, around(in_scene(kAim), 10), colour), 10);
    QCOMPARE(status().tracks, "1 track");
  }

  // The labels are placed by the console's own arithmetic, so this holds VTK's camera to it.
  void voxels_are_drawn_where_they_are_in_the_colour_of_their_agreement() {
    const Vec3 few{-15, -15, 12};
    const Vec3 all{18, 15, 28};
    Snapshot step = quiet();
    step.fusion.voxels = {{.centre = few, .edge_m = 0.05F, .cameras = 2},
                          {.centre = all, .edge_m = 3, .cameras = 3}};
    const QImage image = show(step);
    QCOMPARE_GE(count_colour(image, around(in_scene(few), 3), theme().few_cameras), 4);
    QCOMPARE_GE(count_colour(image, around(in_scene(all + Vec3{0, 0, 1.4}), 3), theme().many_cameras), 9);
    QCOMPARE(count_colour(show(quiet(1)), around(in_scene(all), 20), theme().many_cameras), 0);
  }

  void a_camera_that_cannot_see_does_not_look_like_an_empty_sky() {
    Snapshot step = quiet(300);
    step.cameras[1].last_frame_time_s = 2;
    step.cameras[2].state = CameraState::kFaulted;
    step.fusion.cells_overflowed = true;
    const QImage image = show(step);
    QCOMPARE(count_colour(image, picture(0), theme().warning), 0);
    QCOMPARE_GT(count_colour(image, picture(1), theme().warning), 0);
    QCOMPARE_LT(qGray(image.pixel(picture(1).center())), kSkyGrey / 2 + 10);
    QCOMPARE_GT(count_colour(image, picture(2), theme().fault), 0);
    QCOMPARE_GT(count_colour(image, place_of(scene()), theme().warning), 0);
  }

  void the_mouse_moves_the_view_and_a_key_fits_it_again() {
    show(quiet());
    const Viewpoint& view = scene().viewpoint();
    const Viewpoint fitted = view;
    drag(Qt::LeftButton, {0, 80});
    QCOMPARE_GT(view.pose().position.z, fitted.pose().position.z);
    QCOMPARE(norm(view.target() - fitted.target()), 0.0);

    const QPoint before = in_scene(view.target());
    drag(Qt::RightButton, {60, -30});
    QCOMPARE_LE((in_scene(fitted.target()) - before - QPoint(60, -30)).manhattanLength(), 2);

    const QPoint under_mouse = in_scene(fitted.target());
    QTest::wheelEvent(window_->windowHandle(), under_mouse, {0, 240});
    QCOMPARE_LE((in_scene(fitted.target()) - under_mouse).manhattanLength(), 2);
    QCOMPARE_LT(view.distance_m(), fitted.distance_m());

    QTest::keyClick(&*window_, Qt::Key_F);
    QCOMPARE_LT(norm(view.pose().position - fitted.pose().position), 1e-6);
  }

  void pausing_freezes_the_view_while_the_engine_goes_on() {
    show(quiet(30));
    QTest::keyClick(&*window_, Qt::Key_Space);
    Snapshot step = quiet(60);
    step.fusion.tracks = {{.id = 2, .position = kAim, .measured = true}};
    QCOMPARE(count_colour(show(step), picture(0), track_colour(2)), 0);
    QCOMPARE(script_->state.load(), EngineState::kRunning);
    QCOMPARE(status().view, "View paused");
    QCOMPARE(status().time, "1.0 s of 60.0 s");

    script_->newest = nullptr;  // so what follows was taken during the pause
    click("pause");
    QCOMPARE_GT(count_colour(window_->screenshot(), picture(0), track_colour(2)), 10);
    QCOMPARE(status().time, "2.0 s of 60.0 s");
  }

  void files_can_be_held_where_they_are() {
    QTest::keyClick(&*window_, Qt::Key_Space, Qt::ShiftModifier);
    QCOMPARE(script_->state.load(), EngineState::kPaused);
    QTRY_VERIFY(status().state.endsWith("Held"));
    QTest::keyClick(&*window_, Qt::Key_Space, Qt::ShiftModifier);
    QCOMPARE(script_->state.load(), EngineState::kRunning);
  }

  void a_finished_run_can_be_restarted_but_not_paused() {
    show(quiet(1800));
    script_->state = EngineState::kFinished;
    QTRY_VERIFY(status().state.endsWith("Finished"));
    QCOMPARE(status().time, "60.0 s of 60.0 s");
    QVERIFY(!window_->findChild<QAction*>("pause")->isEnabled());
    script_ = std::make_shared<Script>(rig());
    click("restart");
    QTRY_COMPARE(status().time, "0.0 s of 60.0 s");
    QCOMPARE(script_->state.load(), EngineState::kRunning);
  }

  void the_charts_show_nothing_before_they_know_and_then_the_engines_figures() {
    const auto& latency = panel<TimeChart>("Latency");
    QCOMPARE(latency.reading(), "–, budget 50 ms");
    QCOMPARE(panel<TimeChart>("Frame rate").reading(), "–, target 30 fps");
    int step = 0;
    QTRY_COMPARE((show(quiet(step++)), latency.reading()), "12.0 ms, budget 50 ms");
    QCOMPARE(latency.points().back(), QPointF(0, 12));
  }

  void a_wrong_file_is_a_readable_message_and_tracking_goes_on() {
    const ScratchFolder folder;
    QTest::keyClick(&*window_, Qt::Key_O, Qt::ControlModifier);
    auto* dialog = window_->findChild<QFileDialog*>();
    QVERIFY(dialog != nullptr && QTest::qWaitForWindowExposed(dialog, 60'000));
    auto* file_name = dialog->findChild<QLineEdit*>("fileNameEdit");
    file_name->setText(folder.write("wrong.yaml", "").c_str());
    QTest::keyClick(file_name, Qt::Key_Return);

    QTRY_VERIFY(newest_message().endsWith(kWrongSite));
    const QImage image = window_->screenshot();
    const QRect row = messages().visualRect(messages().model()->index(0, 0));
    QVERIFY(messages().viewport()->rect().contains(row));
    QCOMPARE_GE(row.height(), 3 * messages().fontMetrics().height());  // wrapped, not cut short
    QCOMPARE_GT(count_colour(image, place_of(messages()), theme().fault), 50);
    QVERIFY(status().state.endsWith("Running"));
    QVERIFY(!script_->destroyed());
  }

  void a_failed_engine_says_so_and_why() {
    script_->events = {{EventKind::kFault, "the device is out of memory"}};
    script_->state = EngineState::kFailed;
    QTRY_VERIFY(status().state.endsWith("Failed"));
    QVERIFY(newest_message().endsWith("the device is out of memory"));
  }

  void names_are_shown_as_they_were_typed() {
    const QString name = "<b>Süd &amp; %1 [*]";
    EngineDescription description = rig({name.toStdString(), "west"});
    Site site = *description.site;
    site.file = name.toStdString();
    description.site = std::make_shared<const Site>(site);
    open(description, site.file);
    show(quiet());

    QVERIFY(window_->windowHandle()->title().startsWith(name));
    QVERIFY(newest_message().contains(name));
    QVERIFY(as_shown(panel<StatusStrip>("status").toolTip()).startsWith(name));
    auto& wall = panel<FeedWall>("feeds");
    const QPoint point = wall.picture_place(0).center();
    QHelpEvent hover(QEvent::ToolTip, point, wall.mapToGlobal(point));
    QApplication::sendEvent(&wall, &hover);
    QVERIFY(as_shown(QToolTip::text()).startsWith(name + ": Watching"));
    QToolTip::hideText();
  }

  void thirty_two_cameras_fit_a_small_screen() {
    open(rig(std::vector<std::string>(32, "a camera with a name far longer than its tile is wide")));
    const QImage image = show(quiet());
    QCOMPARE(window_->size(), QSize(1366, 700));
    for (std::size_t camera = 0; camera < 32; ++camera) {
      QCOMPARE(qGray(image.pixel(picture(camera).center())), kSkyGrey);
    }
    QCOMPARE_GE(scene().width(), 1366 * 2 / 5);
  }

  void closing_while_it_runs_ends_the_engine_on_another_thread() {
    show(quiet());
    QTest::keyClick(&*window_, Qt::Key_Q, Qt::ControlModifier);
    QVERIFY(!window_->isVisible());
    cleanup();
    QVERIFY(script_->destroyed());
    QVERIFY(script_->destroyed_on != std::this_thread::get_id());
  }
};

const bool kWindowAdded = add_suite<WindowTest>("window");

}  // namespace voxwatch::testing

#include "window_test.moc"
