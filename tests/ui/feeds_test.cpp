// The wall, its overlays and the enlarged feed, in the real window.
#include <QAction>
#include <QProcess>
#include <numeric>

#include "core/compute/crop.h"
#include "tests/ui/operator_desk.h"
#include "tests/ui/pixels.h"
#include "tests/ui/suite.h"
#include "ui/feeds/enlarged_feed.h"
#include "ui/feeds/wall_layout.h"

namespace voxwatch::testing {

using namespace ui;

class FeedsTest : public QObject {
  Q_OBJECT

  static constexpr PictureSize k8K{7680, 4320};

  static EngineDescription rig_of_8k() {
    EngineDescription description = rig();
    Site site = *description.site;
    for (SiteCamera& camera : site.cameras) {
      camera.size = k8K;
      camera.focal_px = Vec2{6000, 6000};
      camera.centre_px = Vec2{3839.5, 2159.5};
    }
    description.site = std::make_shared<const Site>(site);
    return description;
  }

  // Neighbours differ widely, so that any blending, doubling or skipping shows.
  static int grey_at(int x, int y) { return (x * 37 + y * 101) % 251; }

  static Snapshot step_of_8k(OperatorDesk& desk) {
    Snapshot step = desk.next_step();
    for (CameraStatus& camera : step.cameras) {
      camera.preview = std::make_shared<const Preview>(Preview{
          .size = {480, 270}, .binning = 16, .pixels = std::vector<std::uint16_t>(480 * 270, kSkyGrey)});
    }
    return step;
  }

  static Preview crop_of_8k(const CropRequest& request) {
    std::vector<std::uint8_t> frame(static_cast<std::size_t>(k8K.width) * k8K.height);
    for (int y = request.box.top; y <= request.box.bottom; ++y) {
      for (int x = request.box.left; x <= request.box.right; ++x) frame[y * k8K.width + x] = grey_at(x, y);
    }
    return *crop({{k8K, 8}, reinterpret_cast<const std::byte*>(frame.data()), k8K.width}, request.box,
                 request.most_side_px);
  }

  // In the window's points, found among the screen's pixels.
  static QPoint ring_in(const QImage& image, const QRect& area, std::uint32_t id) {
    const double ratio = image.devicePixelRatio();
    QRect ring;
    for (int y = qCeil(area.top() * ratio); y < area.bottom() * ratio; ++y) {
      for (int x = qCeil(area.left() * ratio); x < area.right() * ratio; ++x) {
        const QRect pixel(x, y, 1, 1);
        if (count_colour(image, pixel, track_colour(id)) > 0) ring |= pixel;
      }
    }
    // Its label stands above it and to the right.
    return (QPointF(ring.bottomLeft()) / ratio + QPointF(5, -5)).toPoint();
  }

 private Q_SLOTS:
  void initTestCase() {
    if (qEnvironmentVariableIsSet("QT_SCALE_FACTOR"))
      QCOMPARE(QWidget().devicePixelRatio(), qEnvironmentVariable("QT_SCALE_FACTOR").toDouble());
  }

  void the_wall_shows_every_camera_data() {
    QTest::addColumn<int>("cameras");
    for (const int cameras : {2, 3, 7, 20, 32}) QTest::addRow("%d", cameras) << cameras;
  }

  void the_wall_shows_every_camera() {
    QFETCH(const int, cameras);
    OperatorDesk desk(rig(std::vector<std::string>(cameras, "mast")));
    const QImage image = desk.show(desk.next_step());
    const QRect wall = desk.place_of(desk.find<QWidget>("feeds"));
    const QRect bar = desk.place_of(desk.find<QWidget>("feed_look_bar"));
    for (int camera = 0; camera < cameras; ++camera) {
      const QRect with_caption = desk.tile(camera).adjusted(0, -kCaptionPx, 0, 0);
      QVERIFY(wall.contains(with_caption) && !bar.intersects(with_caption));
      QCOMPARE_GE(desk.tile(camera).width(), 48);
      QCOMPARE(qGray(image.pixel(desk.tile(camera).center())), kSkyGrey);
    }
    desk.double_click(desk.tile(cameras - 1).center());
    QCOMPARE(desk.workspace().chosen_camera(), cameras - 1);
    QCOMPARE_GT(desk.enlarged().zoom().place().width(), wall.width() * 3 / 4);
    desk.press(Qt::Key_PageDown);
    QCOMPARE(desk.workspace().chosen_camera(), 0);
    desk.press(Qt::Key_Escape);
    QVERIFY(!desk.enlarged().isVisible());
  }

  void each_overlay_can_be_switched() {
    OperatorDesk desk(rig());
    desk.workspace().set_masks(0, {{{0, 260}, {100, 260}, {100, 360}, {0, 360}}});
    const auto marked_round = [&](Vec2 pixel) {
      Snapshot step = desk.next_step();
      step.fusion.tracks = {{.id = 2, .position = kAim, .measured = true}};
      step.cameras[0].motion = std::make_shared<const MotionPacket>(
          MotionPacket{.binning = 2,
                       .blobs = {{.min_px = {560, 60}, .max_px = {564, 64}}},
                       .runs = {{.y = 30, .first_x = 40, .last_x = 42}}});
      const QImage image = desk.show(step);
      const QRect tile = desk.tile(0);
      const QPoint point =
          tile.topLeft() + QPoint(pixel.x * tile.width() / 640, pixel.y * tile.height() / 360);
      return count_pixels(image, around(point, 8), [](QRgb colour) { return qGray(colour) != kSkyGrey; }) > 0;
    };
    for (const auto& [command, pixel] : {std::pair{"feed_motion", Vec2{82, 60}},
                                         {"feed_blobs", {562, 62}},
                                         {"feed_tracks", {320, 180}},
                                         {"feed_masks", {50, 310}}}) {
      for (int turn = 0; turn < 2; ++turn) {
        const bool on = desk.find<QAction>(command).isChecked();
        QCOMPARE(marked_round(pixel), on);
        desk.click_button(command);
        QCOMPARE(desk.find<QAction>(command).isChecked(), !on);
      }
    }
  }

  void a_feed_tells_the_age_of_its_frame() {
    const EngineDescription description = rig();
    Snapshot step = quiet_step(description, 300);
    step.cameras[0].last_frame_time_s = 9.97;
    step.cameras[1].last_frame_time_s = 2;
    LiveRun run(description);
    run.observe(std::make_shared<const Snapshot>(step), 10);
    QCOMPARE(feed_health(run, 0).age, "40 ms old");
    QCOMPARE(feed_health(run, 1).summary(), "west: Stalled, 0 dropped, 8.0 s old");
  }

  void feeds_look_stalled_when_all_of_them_stop_together() {
    const EngineDescription description = rig();
    const auto step = std::make_shared<const Snapshot>(quiet_step(description, 300));
    LiveRun run(description);
    run.observe(step, 10);
    QCOMPARE(feed_health(run, 0).state, "Watching");
    run.observe(step, 13);
    QCOMPARE(feed_health(run, 0).state, "Stalled");
    run.rest(step);  // a pause is no stall
    QCOMPARE(feed_health(run, 0).state, "Watching");
  }

  void a_thermal_picture_is_windowed_and_coloured_for_display_alone() {
    OperatorDesk desk(rig());
    const auto warm_side = [&] {
      Preview thermal{.size = {160, 90}, .binning = 4, .bits = 16};
      for (int i = 0; i < 160 * 90; ++i) thermal.pixels.push_back(i % 160 < 80 ? 7000 : 7200);
      Snapshot step = desk.next_step();
      step.cameras[0].preview = std::make_shared<const Preview>(thermal);
      return desk.show(step).pixelColor(desk.tile(0).center() + QPoint(20, 0));
    };
    QCOMPARE(warm_side(), QColor(0xfde725));  // the end of viridis
    desk.find<QAction>("White hot").trigger();
    QCOMPARE(warm_side(), QColor(Qt::white));
    desk.find<QAction>("Black hot").trigger();
    QCOMPARE(warm_side(), QColor(Qt::black));
    QVERIFY(!desk.script().settings && !desk.script().site);
  }

  void a_click_on_a_ring_chooses_its_track() {
    OperatorDesk desk(rig());
    const auto show_pair = [&] {
      Snapshot step = desk.next_step();
      step.fusion.tracks = {{.id = 2, .position = kAim + Vec3{0, -14, -8}, .measured = true},
                            {.id = 3, .position = kAim + Vec3{0, 14, 6}, .measured = true}};
      return desk.show(step);
    };
    for (const std::uint32_t id : {2, 3}) {
      desk.click(ring_in(show_pair(), desk.tile(0), id));
      QCOMPARE(desk.script().inspection.track, id);
    }
    desk.double_click(desk.tile(0).topLeft() + QPoint(5, 5));
    QCOMPARE(desk.workspace().chosen_track(), 3U);  // the empty sky chooses nothing else
    const QRect picture = desk.enlarged().zoom().place().translated(desk.place_of(desk.enlarged()).topLeft());
    desk.click(ring_in(show_pair(), picture, 2));
    QCOMPARE(desk.workspace().chosen_track(), 2U);
  }

  void zoom_reaches_the_true_pixels_of_an_8k_frame() {
    OperatorDesk desk(rig_of_8k());
    desk.show(step_of_8k(desk));
    desk.double_click(desk.tile(1).center());
    const QPoint pointer = desk.in_enlarged({5000, 2160});
    for (int notch = 0; notch < 20 && desk.enlarged().zoom().factor() != 1; ++notch) desk.wheel(pointer, 1);
    QCOMPARE(desk.enlarged().zoom_in_words(), "1:1 · means of 16 × 16 pixels");
    desk.drag(pointer, pointer + QPoint(-31, 17));

    const CropRequest request = desk.script().inspection.crop.value();
    QCOMPARE(request.camera, 1);
    QVERIFY(request.box.left < 5000 && request.box.right > 5000 && request.most_side_px < 1500);
    Snapshot step = step_of_8k(desk);
    step.cameras[1].close_ups.region = std::make_shared<const Preview>(crop_of_8k(request));
    const QImage image = desk.show(step);
    QCOMPARE(desk.enlarged().zoom_in_words(), "1:1 · the camera's own pixels");

    const QPoint corner = desk.place_of(desk.enlarged()).topLeft();
    const QPoint first = desk.enlarged().zoom().place().topLeft() + QPoint(4, 4);
    const Vec2 pixel = desk.enlarged().zoom().map().pixel_at(first);
    const QPoint on_screen = (corner + first) * image.devicePixelRatio();
    const auto shows_frame_from = [&](int left, int top) {
      for (int y = 0; y < 150; ++y) {
        for (int x = 0; x < 200; ++x) {
          if (qGray(image.pixel(on_screen + QPoint(x, y))) != grey_at(left + x, top + y)) return false;
        }
      }
      return true;
    };
    int matches = 0;  // the picture is moved onto the screen's grid, by less than a pixel
    for (const int dy : {-1, 0, 1, 2}) {
      for (const int dx : {-1, 0, 1, 2})
        matches += shows_frame_from(qFloor(pixel.x) + dx, qFloor(pixel.y) + dy);
    }
    QCOMPARE(matches, 1);

    desk.click_button("all_cameras");
    QVERIFY(!desk.script().inspection.crop);
  }

  void one_to_one_goes_to_the_chosen_track_and_a_hidden_feed_asks_for_nothing() {
    OperatorDesk desk(rig_of_8k());
    Snapshot step = step_of_8k(desk);
    step.fusion.tracks = {{.id = 2, .position = kAim + Vec3{0, 20, 0}, .measured = true}};
    desk.show(step);
    desk.workspace().choose_track(2);
    desk.workspace().choose_camera(0);
    QVERIFY(!desk.script().inspection.crop);  // the preview is as fine as the screen
    desk.click_button("actual_size");
    const PixelBox box = desk.script().inspection.crop.value().box;
    // 20 m aside, at 62.6 m, with a focal length of 6000 px.
    QCOMPARE_LE(std::abs(std::midpoint(box.left, box.right) - (3840 + 1916)), 3);
    desk.find<QWidget>("feeds").parentWidget()->hide();
    QVERIFY(!desk.script().inspection.crop);
  }

  void picking_and_zoom_are_right_at_other_scale_factors_data() {
    QTest::addColumn<QString>("factor");
    for (const char* factor : {"1.5", "2"}) QTest::newRow(factor) << factor;
  }

  // Qt reads the factor once, at a program's start.
  void picking_and_zoom_are_right_at_other_scale_factors() {
    QFETCH(const QString, factor);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("QT_SCALE_FACTOR", factor);
    QProcess tests;
    tests.setProcessEnvironment(environment);
    tests.setProcessChannelMode(QProcess::MergedChannels);
    tests.start(QCoreApplication::applicationFilePath(), {"feeds", "a_click_on_a_ring_chooses_its_track",
                                                          "zoom_reaches_the_true_pixels_of_an_8k_frame"});
    QVERIFY(tests.waitForFinished(200'000));
    QVERIFY2(tests.exitStatus() == QProcess::NormalExit && tests.exitCode() == 0,
             tests.readAll().constData());
  }
};

const bool kFeedsAdded = add_suite<FeedsTest>("feeds");

}  // namespace voxwatch::testing

#include "feeds_test.moc"
