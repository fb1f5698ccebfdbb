// The 3D view in the real window, driven by mouse and keys: picking, the views and the layers.
#include <QMenu>
#include <QProcess>
#include <QToolButton>
#include <optional>

#include "tests/ui/pixels.h"
#include "tests/ui/scene_window.h"
#include "tests/ui/suite.h"
#include "ui/theme/theme.h"

namespace voxwatch::testing {

using namespace ui;

class SceneTest : public QObject {
  Q_OBJECT

  static constexpr Vec3 kWest{-15, -12, 14};
  static constexpr Vec3 kEast{16, 13, 27};

  Snapshot quiet(int step = 0) const { return quiet_step(console_->script().description, step); }
  Snapshot two_tracks(int step = 0) const {
    Snapshot snapshot = quiet(step);
    snapshot.fusion.tracks = {{.id = 2, .position = kWest, .measured = true},
                              {.id = 3, .position = kEast, .measured = true}};
    return snapshot;
  }
  std::uint32_t chosen() const { return console_->script().inspection.track.value_or(0); }
  QPoint middle() const { return console_->scene().rect().center(); }

  // Where VTK draws a small voxel that is added to the step, as the mouse counts. It is read from the pixels,
  // and owes nothing to the view's own arithmetic. Far outside where nothing is drawn.
  QPointF drawn_place(Vec3 world, Snapshot step) {
    const QImage before = console_->show(step);
    step.fusion.voxels.push_back({.centre = world, .edge_m = 0.01F, .cameras = 3});
    const QImage after = console_->show(step);
    QPointF sum;
    int count = 0;
    for (int y = 0; y < after.height(); ++y) {
      for (int x = 0; x < after.width(); ++x) {
        if (after.pixel(x, y) == before.pixel(x, y)) continue;
        sum += QPointF(x + 0.5, y + 0.5);
        ++count;
      }
    }
    return count == 0 ? QPointF(-1000, -1000) : sum / count / after.devicePixelRatio();
  }
  QPointF drawn_place(Vec3 world) { return drawn_place(world, quiet()); }
  static double distance(QPointF a, QPointF b) { return QLineF(a, b).length(); }

  int changed_near(const QImage& before, const QImage& after, Vec3 world) const {
    const QRect area = around(console_->place_of(world), 2);
    int count = 0;
    for (int y = area.top(); y <= area.bottom(); ++y) {
      for (int x = area.left(); x <= area.right(); ++x)
        count += before.pixel(x, y) != after.pixel(x, y) ? 1 : 0;
    }
    return count;
  }
  // How many pixels near that point the layer's switch changes.
  int drawn_by(const char* layer, Vec3 world) {
    const QImage with = console_->picture();
    console_->action(layer).trigger();
    const QImage without = console_->picture();
    console_->action(layer).trigger();
    return changed_near(with, without, world);
  }

  void open(const EngineDescription& description) {
    console_.emplace(description);
    QVERIFY(console_->open());
  }

  std::optional<SceneWindow> console_;

 private Q_SLOTS:
  void init() { open(rig()); }
  void cleanup() { console_.reset(); }

  void a_click_chooses_the_track_that_is_drawn_there() {
    if (qEnvironmentVariableIsSet("QT_SCALE_FACTOR"))
      QCOMPARE(console_->scene().devicePixelRatio(), qEnvironmentVariable("QT_SCALE_FACTOR").toDouble());
    const QPointF west = drawn_place(kWest);
    const QPointF east = drawn_place(kEast);
    QCOMPARE_LT(distance(west, console_->place_of(kWest)), 2);
    console_->show(two_tracks(1));
    console_->click(west.toPoint());
    QCOMPARE(chosen(), 2U);
    console_->click(east.toPoint() + QPoint(7, -7));
    QCOMPARE(chosen(), 3U);
    console_->click(east.toPoint() + QPoint(14, 14));
    QCOMPARE(chosen(), 0U);
  }

  // Qt reads the factor as it starts, so each needs a process of its own.
  void picking_is_right_on_a_scaled_screen() {
    console_.reset();
    for (const char* factor : {"1", "1.5", "2"}) {
      QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
      environment.insert("QT_SCALE_FACTOR", factor);
      QProcess test;
      test.setProcessEnvironment(environment);
      test.start(QCoreApplication::applicationFilePath(),
                 {"scene", "a_click_chooses_the_track_that_is_drawn_there"});
      QVERIFY(test.waitForFinished(90'000));
      const QByteArray report = test.readAllStandardOutput();
      QVERIFY2(report.contains("3 passed, 0 failed"), report.constData());
    }
  }

  void a_drag_keeps_the_choice() {
    console_->show(two_tracks());
    console_->click(console_->place_of(kWest));
    console_->drag(Qt::LeftButton, console_->place_of(kEast), {30, 0});
    QCOMPARE(chosen(), 2U);
  }

  void the_plan_has_north_up_and_no_perspective() {
    console_->press(Qt::Key_2);
    const QPointF origin = drawn_place({0, 0, 12});
    QCOMPARE_LT(distance(origin, console_->place_of({0, 0, 12})), 2);
    const QPointF north = drawn_place({0, 15, 28}) - origin;
    QCOMPARE_LT(north.y(), -20);
    QCOMPARE_LT(std::abs(north.x()), 1.5);
    QCOMPARE_LT(distance(drawn_place({15, 0, 12}) - origin, {-north.y(), 0}), 2);

    console_->drag(Qt::LeftButton, middle(), {40, 25});
    QCOMPARE_LT(distance(drawn_place({0, 0, 12}), origin + QPointF(40, 25)), 2);
    console_->press(Qt::Key_F);
    QCOMPARE_LT(distance(drawn_place({0, 0, 12}), origin), 2);
  }

  void the_side_view_shows_one_height_on_one_line_and_a_button_chooses_it() {
    for (const QToolButton* button : console_->scene().findChildren<QToolButton*>()) {
      if (button->text() == "Side")
        console_->click(button->mapTo(&console_->scene(), button->rect().center()));
    }
    QVERIFY(console_->action("view_side").isChecked());
    const QPointF west = drawn_place({-15, -18, 20});
    const QPointF east = drawn_place({15, 18, 20});
    QCOMPARE_LT(std::abs(west.y() - east.y()), 1.5);
    QCOMPARE_LT(distance(drawn_place({-15, 0, 26}), west - QPointF(0, (east.x() - west.x()) / 5)), 2);

    console_->press(Qt::Key_1);
    QCOMPARE_GT(std::abs(drawn_place({-15, -18, 20}).y() - drawn_place({15, 18, 20}).y()), 5);
  }

  void through_a_camera_things_lie_as_in_its_picture_and_the_key_goes_on_to_the_next() {
    for (const SiteCamera& camera : console_->script().description.site->cameras) {
      console_->press(Qt::Key_4);
      const auto in_picture = [&](Vec3 world) {
        const Vec2 pixel = camera.calibrated().project(world).value();
        return QPointF(pixel.x - 319.5, pixel.y - 179.5);
      };
      const QPointF centre = drawn_place(kAim);
      QCOMPARE_LT(distance(centre, middle()), 2.5);
      const QPointF west = drawn_place(kWest) - centre;
      const double scale = distance(west, {}) / distance(in_picture(kWest), {});
      QCOMPARE_LT(distance(west, in_picture(kWest) * scale), 3);
      QCOMPARE_LT(distance(drawn_place(kEast) - centre, in_picture(kEast) * scale), 4);
      QCOMPARE_LE(640 * scale, console_->scene().width());
    }
    console_->drag(Qt::LeftButton, middle(), {30, 0});
    QVERIFY(console_->action("view_orbit").isChecked());
  }

  void following_keeps_the_chosen_track_in_the_middle_until_none_is_chosen() {
    console_->show(two_tracks());
    QVERIFY(!console_->action("view_follow").isEnabled());
    console_->click(console_->place_of(kWest));
    console_->press(Qt::Key_5);
    Snapshot later = two_tracks(1);
    later.fusion.tracks[0].position = kAim;
    QCOMPARE_LT(distance(drawn_place(kAim, later), middle()), 2.5);

    console_->click(QPoint(20, middle().y()));
    QVERIFY(console_->action("view_orbit").isChecked());
    console_->picture();
    console_->double_click(console_->place_of(kEast));
    QVERIFY(console_->action("view_follow").isChecked());
    QCOMPARE(chosen(), 3U);
  }

  void the_history_marks_where_voxels_were_and_fades_away() {
    const QImage empty = console_->show(quiet());
    Snapshot step = quiet(1);
    step.fusion.voxels = {{.centre = kEast, .edge_m = 0.01F, .cameras = 3}};
    console_->show(step);
    const QImage soon = console_->show(quiet(2));
    QCOMPARE_GT(drawn_by("show_history", kEast), 0);
    const QImage later = console_->show(quiet(400));
    QCOMPARE_GT(changed_near(soon, later, kEast), 0);
    QCOMPARE_GT(changed_near(empty, later, kEast), 0);
    QCOMPARE(changed_near(empty, console_->show(quiet(700)), kEast), 0);
  }

  void a_track_has_its_trail_its_height_line_and_an_outline_of_its_uncertainty() {
    console_->press(Qt::Key_3);
    for (int step = 0; step < 4; ++step) {
      Snapshot snapshot = quiet(10 * step);
      snapshot.fusion.tracks = {{.id = 2,
                                 .position = kAim + Vec3{10.0 * step - 30, 0, 0},
                                 .covariance = {{{{16, 0, 0}, {0, 1, 0}, {0, 0, 4}}}},
                                 .measured = true}};
      console_->show(snapshot);
    }
    QCOMPARE_GT(drawn_by("show_trails", kAim - Vec3{15, 0, 0}), 0);
    QCOMPARE_GT(drawn_by("show_heights", {0, 0, 6}), 0);
    QCOMPARE_GT(drawn_by("show_uncertainty", kAim + Vec3{2.8 * 4, 0, 0}), 0);
    QCOMPARE_GT(drawn_by("show_uncertainty", kAim + Vec3{0, 0, 2.8 * 2}), 0);
    QCOMPARE(drawn_by("show_uncertainty", kAim + Vec3{0, 0, 2.8 * 4}), 0);
  }

  void the_chosen_track_has_a_ray_from_each_camera_that_shows_it() {
    const auto halfway = [&](int camera) {
      return (console_->script().description.site->cameras[camera].calibrated().pose().position + kAim) * 0.5;
    };
    console_->press(Qt::Key_2);
    Snapshot step = quiet();
    step.fusion.tracks = {{.id = 2, .position = kAim, .blobs = {{.camera = 1, .pixel = {319.5, 179.5}}}}};
    console_->show(step);
    QCOMPARE(drawn_by("show_rays", halfway(1)), 0);
    console_->click(console_->place_of(kAim));
    QCOMPARE_GT(drawn_by("show_rays", halfway(1)), 0);
    QCOMPARE(drawn_by("show_rays", halfway(2)), 0);
  }

  void a_zone_is_outlined_and_takes_its_alerts_colour_while_a_track_is_inside() {
    EngineDescription description = rig();
    Site site = *description.site;
    site.zones = {{.name = "rotor",
                   .shape = ZoneShape::kCylinder,
                   .centre = {kEast.x, kEast.y},
                   .radius_m = 12,
                   .floor_m = 15,
                   .ceiling_m = 29,
                   .level = AlertLevel::kCritical}};
    description.site = std::make_shared<const Site>(site);
    open(description);
    const QImage empty = console_->show(quiet());
    QCOMPARE_GT(drawn_by("show_zones", {kEast.x - 12, kEast.y, 15}), 0);
    QCOMPARE(count_colour(empty, empty.rect(), theme().fault), 0);
    QCOMPARE_GT(count_colour(console_->show(two_tracks(1)), empty.rect(), theme().fault), 0);
  }

  void the_strips_menu_switches_a_layer_off() {
    QCOMPARE_GT(drawn_place(kAim).x(), 0);
    const auto* button = console_->scene().findChild<QToolButton*>("layers");
    console_->click(button->mapTo(&console_->scene(), button->rect().center()));
    auto* menu = console_->scene().findChild<QMenu*>();
    QTRY_VERIFY(menu->isVisible());
    QTest::mouseClick(menu, Qt::LeftButton, {},
                      menu->actionGeometry(&console_->action("show_voxels")).center());
    QCOMPARE_LT(drawn_place(kAim).x(), 0);
  }

  void buffers_grow_for_a_crowd_of_voxels() {
    Snapshot step = quiet();
    step.fusion.voxels.assign(50'000, {.centre = kWest, .edge_m = 0.01F, .cameras = 2});
    QCOMPARE_LT(distance(drawn_place(kEast, step), console_->place_of(kEast)), 2);
    QCOMPARE_LT(distance(drawn_place(kAim), console_->place_of(kAim)), 2);
  }

  void where_interop_fails_the_same_picture_is_drawn_by_upload() {
    const QImage on_cpu = console_->show(two_tracks());
    EngineDescription description = rig();
    description.backend = "cuda";
    description.settings.gpu.device_id = 63;  // there is no such GPU
    open(description);
    const QImage after_failure = console_->show(two_tracks());
    QCOMPARE(console_->scene().drawing_path(), "upload");
    QVERIFY(console_->scene().interop_failure().startsWith("CUDA failed"));
    QCOMPARE(after_failure, on_cpu);
  }
};

const bool kSceneAdded = add_suite<SceneTest>("scene");

}  // namespace voxwatch::testing

#include "scene_test.moc"
